/** Chooses a border's points and works each out for every side, as gpu/borders/blend.wgsl does. */
import { CREASE_COSINE, facingAt } from '../../borders/rules.ts';
import type { Tile } from '../../borders/tile.ts';
import type { Border, Side } from '../../borders/tiling.ts';
import {
  add,
  addScaled,
  dot,
  subtract,
  transformDirection,
  unitOr,
  vec3At,
  type Vec3,
} from '../../vector.ts';
import { mix, unitOrZero, type Samples } from './gather.ts';
import { endAt, KEYS_PER_STRETCH, rankIn, STRETCH_STEPS, stretchOf, type Point } from './keys.ts';

export interface BorderPoints {
  /** Sorted. */
  keys: number[];
  /** For each side, a point for each key. A weight of 0 marks a node that no tile draws. */
  points: Point[][];
}

/** What one tile says of a point. */
interface Vote {
  side: Side;
  end: number;
  point?: Point;
}

/** A key that all sides have costs nothing. The others are thinned to the room that the other sides have. */
function chooseKeys(lists: Samples[], rooms: number[], ends: number): number[] {
  const chosen = new Set(
    Array.from({ length: ends }, (_, end) => KEYS_PER_STRETCH * (end >> 1) + STRETCH_STEPS * (end & 1)),
  );
  lists.forEach(({ keys }, index) => {
    const room = Math.floor(Math.min(...rooms.toSpliced(index, 1)) / (rooms.length - 1));
    const stride = Math.ceil(keys.length / room);
    const isCommon = (key: number): boolean => lists.every(({ keys }) => keys[rankIn(keys, key)] === key);
    keys.forEach((key, rank) => ((room > 0 && rank % stride === 0) || isCommon(key)) && chosen.add(key));
  });
  return [...chosen].sort((a, b) => a - b);
}

/** A side's outline at a key inside a stretch. Its weight is one over the length of the segment there. */
function outlineAt({ keys, points, ends }: Samples, key: number): Point | undefined {
  const stretch = stretchOf(key);
  const ranks = [rankIn(keys, key) - 1, rankIn(keys, key + 1)];
  const [[from, a], [to, b]] = ranks.map((rank, k) =>
    stretchOf(keys[rank]) === stretch
      ? ([keys[rank], points[rank]] as const)
      : ([KEYS_PER_STRETCH * stretch + k * STRETCH_STEPS, ends[2 * stretch + k]] as const),
  );
  if (ranks[0] + 1 < ranks[1]) return { ...points[ranks[0] + 1], weight: 2 / (to - from) };
  if (!a || !b) return undefined;
  const share = (key - from) / (to - from);
  return {
    position: mix(a.position, b.position, share),
    normal: mix(a.normal, b.normal, share),
    weight: 1 / (to - from),
  };
}

const offsetBetween = (origin: Tile, tile: Tile): Vec3 =>
  subtract(vec3At(tile.world, 12), vec3At(origin.world, 12));
const facingOf = (side: Side, end: number): Vec3 => side.tile.normalToWorld(facingAt(side, end));

function meanOf(votes: Vote[], sides: Side[], end: number, weight: number): Point[] {
  const origin = votes[0].side.tile;
  const finest = Math.max(...votes.map(({ point }) => point?.weight ?? 0));
  const quantum = Math.max(...votes.map(({ side }) => side.tile.quantum));
  let [sum, total]: [Vec3, number] = [[0, 0, 0], 0];
  const cast = votes.flatMap(({ side, end, point }) => {
    if (!point) return [];
    const { tile } = side;
    // Sides count the same until one is twice as fine as another. Then the finer soon has the say.
    const share = Math.min((2 * point.weight) / finest, 1) ** 2;
    sum = addScaled(
      sum,
      add(transformDirection(tile.world, point.position), offsetBetween(origin, tile)),
      share,
    );
    total += share;
    return { share, facing: facingOf(side, end), normal: tile.normalToWorld(point.normal) };
  });
  // On a grid that floats hold, tiles that are only moved by whole steps of it get exactly the same world point.
  const mean = sum.map((value) => Math.round(value / (total || 1) / quantum) * quantum) as Vec3;
  return sides.map((side) => {
    const { world, inverse } = side.tile;
    const facing = facingOf(side, end);
    const normals = cast
      .filter((vote) => dot(vote.facing, facing) > CREASE_COSINE)
      .reduce<Vec3>((sum, { normal, share }) => addScaled(sum, normal, share), [0, 0, 0]);
    const normal = unitOr(unitOrZero(normals), facing);
    const position = subtract(mean, offsetBetween(origin, side.tile));
    return {
      position: inverse.map((row) => dot(row, position)) as Vec3,
      normal: unitOrZero([0, 4, 8].map((at) => dot(vec3At(world, at), normal)) as Vec3),
      weight,
    };
  });
}

export function blend(
  { sides, nodes }: Border,
  rooms: number[],
  samplesOf: (side: Side) => Samples,
): BorderPoints {
  const keys = chooseKeys(sides.map(samplesOf), rooms, nodes.length);
  // At a node, every end there has a vote. Elsewhere, every side has.
  const votesAt = (key: number): Vote[] => {
    const end = endAt(key);
    if (end === undefined)
      return sides.map((side) => ({ side, end: 2 * stretchOf(key), point: outlineAt(samplesOf(side), key) }));
    return nodes[end].flatMap(({ border, index }) =>
      border.sides.map((side) => ({ side, end: index, point: samplesOf(side).ends[index] })),
    );
  };
  const byKey = keys.map((key, rank) => {
    const [votes, end] = [votesAt(key), endAt(key) ?? 2 * stretchOf(key)];
    if (votes.some(({ point }) => point)) return meanOf(votes, sides, end, 1);
    // No tile draws this node, but a thinned vertex may move to it. It stands in for the point beside it.
    return meanOf(votesAt(keys[rank + (end & 1 ? -1 : 1)]), sides, end, 0);
  });
  return { keys, points: sides.map(({ index }) => byKey.map((points) => points[index])) };
}
