/** Makes a solid of a sheet: a wall goes down from each open edge to a flat base. */
import earcut from 'earcut';
import { checkNumber } from '../core/checks.ts';
import { findEdgeFaults } from '../core/mesh/edge-faults.ts';
import { boundsOf } from '../core/mesh/weld.ts';
import { add, addScaled, dot, length, scale, subtract, vec3At, type Vec3 } from '../core/vector.ts';
import { axesAcross } from './axis.ts';
import { dropCollapsed, weldAll } from './compact.ts';
import { areaVector, cornersOf, nextSlot, roundingOf, type Triangles } from './geometry.ts';
import type { Model } from './model.ts';
import { applyTransform } from './transform.ts';

export interface CloseOptions {
  /** The thickness under the sheet's lowest point, in the model's unit. By default a fiftieth of its diagonal. */
  base?: number;
}

/** A point of the base's outline, and where it is in the base's plane. */
interface Foot {
  point: Vec3;
  x: number;
  y: number;
}

/** A sheet that faces within about 25° of an axis is taken to lie along it, as a sloping terrain does. */
const LEVEL_COSINE = 0.9;
/** The least share of a sheet's area that its outline encloses. */
const LEAST_FOOTPRINT = 0.01;

/** The loops of open edges, as vertices in the direction of their triangles. */
function findOutlines(sheet: Triangles): number[][] {
  const { open } = findEdgeFaults(sheet);
  const count = sheet.positions.length / 3;
  const [isOnOutline, balances] = [new Uint8Array(count), new Map<number, number>()];
  for (const vertex of open) isOnOutline[vertex] = 1;
  sheet.indices.forEach((a, slot) => {
    const b = sheet.indices[nextSlot(slot)];
    if (!isOnOutline[a] || !isOnOutline[b]) return;
    const key = Math.min(a, b) * count + Math.max(a, b);
    balances.set(key, (balances.get(key) ?? 0) + (a < b ? 1 : -1));
  });
  const onward = new Map(open.map((vertex) => [vertex, [] as number[]]));
  for (const [key, balance] of balances) {
    const [low, high] = [Math.floor(key / count), key % count];
    for (let k = 0; k < Math.abs(balance); k++)
      onward.get(balance > 0 ? low : high)!.push(balance > 0 ? high : low);
  }
  const loops: number[][] = [];
  for (const [start, ways] of onward) {
    while (ways.length > 0) {
      const loop = [start];
      for (let at = ways.pop()!; at !== start; at = onward.get(at)!.pop()!) loop.push(at);
      loops.push(loop);
    }
  }
  return loops;
}

/** The way that the sheet faces as a whole. */
function upOf(sheet: Triangles): Vec3 {
  let [sum, area]: [Vec3, number] = [[0, 0, 0], 0];
  for (let triangle = 0; 3 * triangle < sheet.indices.length; triangle++) {
    const normal = areaVector(cornersOf(sheet, triangle));
    [sum, area] = [add(sum, normal), area + length(normal)];
  }
  if (!(length(sum) > LEAST_FOOTPRINT * area))
    throw new Error(
      'The model cannot be given a base: it is not a sheet that faces one way, but a tube or a body with holes.',
    );
  const up = scale(sum, 1 / length(sum));
  const level = up.map((value) => (Math.abs(value) > LEVEL_COSINE ? Math.sign(value) : 0)) as Vec3;
  return level.some(Boolean) ? level : up;
}

const turnAt = (a: Foot, b: Foot, c: Foot): number => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);

const areaOf = (ring: Foot[]): number =>
  ring.reduce((sum, foot, i) => sum + turnAt(ring[0], foot, ring[(i + 1) % ring.length]), 0) / 2;

function isInside({ x, y }: Foot, ring: Foot[]): boolean {
  return ring.reduce((isOdd, a, i) => {
    const b = ring[(i + 1) % ring.length];
    return isOdd !== (a.y > y !== b.y > y && x < a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y));
  }, false);
}

/** Counter-clockwise triangles between an outline and its holes, with a corner at every foot. */
function fill(rings: Foot[][], rounding: number): Foot[][] {
  // Ears are cut only at bends, and then divided at the feet along their straight sides.
  const straights = new Map<Foot, Foot[]>();
  const bends = rings.map((ring) => {
    const kept = ring.filter((foot, i) => {
      const [before, after] = [ring.at(i - 1)!, ring[(i + 1) % ring.length]];
      return Math.abs(turnAt(before, foot, after)) > rounding * length(subtract(after.point, before.point));
    });
    if (kept.length < 3) return ring;
    const start = ring.indexOf(kept[0]);
    let [side, next] = [[] as Foot[], 0];
    for (const foot of [...ring.slice(start), ...ring.slice(0, start + 1)]) {
      side.push(foot);
      if (foot === kept[next % kept.length] && next++ < kept.length) straights.set(foot, (side = []));
    }
    return kept;
  });
  const feet = bends.flat();
  let first = 0;
  const holes = bends.slice(0, -1).map((ring) => (first += ring.length));
  // Earcut would leave out corners that are exactly in line.
  const jittered = feet.flatMap(({ x, y }, i) => [
    x + (rounding * Math.sin(i * i)) / 64,
    y + (rounding * Math.cos(i * i)) / 64,
  ]);
  const ears = earcut(jittered, holes);
  // An outline that crosses itself has no ears, but fans still close it.
  if (ears.length !== 3 * (feet.length + 2 * holes.length - 2))
    return rings.flatMap((ring) => ring.slice(2).map((foot, i) => [ring[0], ring[i + 1], foot]));

  const divided = ([a, b, c]: Foot[], sidesLeft: number): Foot[][] => {
    if (sidesLeft === 0) return [[a, b, c]];
    const side = straights.get(a)?.at(-1) === b ? [a, ...straights.get(a)!] : [a, b];
    return side.slice(1).flatMap((foot, i) => divided([foot, c, side[i]], sidesLeft - 1));
  };
  const triangles: Foot[][] = [];
  for (let slot = 0; slot < ears.length; slot += 3)
    for (const triangle of divided(
      [0, 1, 2].map((k) => feet[ears[slot + k]]),
      3,
    ))
      triangles.push(triangle);
  return triangles;
}

/** Gives a sheet walls and a flat base, as one more mesh. A model that has no open edges is returned as it is. */
export function closeIntoSolid(model: Model, { base }: CloseOptions = {}): Model {
  if (base !== undefined) checkNumber('base', base, { min: 1e-30, max: 1e30 });
  const meshes = model.meshes.map(applyTransform);
  const sheet = dropCollapsed(weldAll(model.name, meshes));
  const loops = findOutlines(sheet);
  if (loops.length === 0) return model;
  const up = upOf(sheet);
  const [rounding, { min, max }] = [roundingOf(sheet.positions), boundsOf(sheet.positions, sheet.indices)];
  let lowest = Infinity;
  for (let at = 0; at < sheet.positions.length; at += 3)
    lowest = Math.min(lowest, dot(up, vec3At(sheet.positions, at)));
  const level = lowest - Math.max(base ?? length(subtract(max, min)) / 50, 4 * rounding);

  const [across, along] = axesAcross(up);
  const corners: Vec3[] = [];
  const rings = loops.map((loop) => {
    const tops = loop.map((vertex) => vec3At(sheet.positions, 3 * vertex));
    const feet = tops.map((top): Foot => {
      const point = addScaled(addScaled(top, up, -dot(top, up)), up, level).map(Math.fround) as Vec3;
      return { point, x: dot(point, along), y: dot(point, across) };
    });
    return feet.filter((foot, i) => {
      const next = (i + 1) % loop.length;
      corners.push(tops[next], tops[i], foot.point);
      // An open edge that runs straight up has one foot.
      const isApart = length(subtract(foot.point, feet[next].point)) > 0;
      if (isApart) corners.push(tops[next], foot.point, feet[next].point);
      return isApart;
    });
  });

  const measured = rings.map((ring) => ({ ring, area: areaOf(ring) })).sort((a, b) => a.area - b.area);
  const islands = new Map(measured.filter(({ area }) => area > 0).map(({ ring }) => [ring, [ring]]));
  const strays: Foot[][] = [];
  for (const { ring } of measured.filter(({ ring, area }) => area <= 0 && ring.length > 2)) {
    const island = [...islands.values()].find(([outline]) => isInside(ring[0], outline));
    if (island) island.push(ring);
    else strays.push(...ring.slice(2).map((foot, i) => [ring[0], ring[i + 1], foot]));
  }
  for (const [a, b, c] of [...[...islands.values()].flatMap((island) => fill(island, rounding)), ...strays])
    corners.push(a.point, c.point, b.point);

  const indices = new Uint32Array(corners.length).map((_, slot) => slot);
  const positions = Float32Array.from(corners.flat());
  const closing = {
    name: 'Base',
    positions,
    indices,
    groupSizes: [indices.length / 3],
    materials: [undefined],
  };
  return { ...model, meshes: [...meshes, closing] };
}
