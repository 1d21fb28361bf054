/** Fits a tile to its borders' points, as gpu/borders/fan.wgsl and finish.wgsl do. New triangles may differ in order. */
import { nodesByCorner, spansBySite } from '../../borders/rules.ts';
import type { Border, Side, Span } from '../../borders/tiling.ts';
import type { Result } from '../../types.ts';
import { squareTangents } from '../extras.ts';
import type { CpuRun } from '../report.ts';
import type { BorderPoints } from './blend.ts';
import {
  END_SLACK,
  keyAt,
  KEYS_PER_STRETCH,
  overhangs,
  rankIn,
  shareAt,
  STRETCH_STEPS,
  type Point,
} from './keys.ts';
import type { Segment } from './outline.ts';

/** A new vertex, which lies `share` of the way between two of the tile's own. */
interface Addition {
  ends: number[];
  share: number;
  point: Point;
}

function nearestRank(keys: number[], key: number): number {
  const rank = rankIn(keys, key);
  return keys[rank] !== key && key - keys[rank - 1] <= keys[rank] - key ? rank - 1 : rank;
}

/** The points that a segment lacks, in order. Those of its own two vertices go into `moved`. */
function additionsOf(
  segment: Segment,
  ends: number[],
  spans: Span[],
  pointsOf: (border: Border) => BorderPoints,
  moved: Map<number, Point>,
): Addition[] {
  const { places } = segment;
  return spans.flatMap((span, index) => {
    const { side, from, to, isReversed } = span;
    if (places[1] + END_SLACK < from || places[0] > to + END_SLACK) return [];
    const { keys, points } = pointsOf(side.border);
    const overhang = overhangs(segment, span);
    const ranks = places.map((place) => nearestRank(keys, keyAt(span, place)));
    ranks.forEach((rank, k) => overhang[k] || moved.set(ends[k], points[side.index][rank]));
    // The span before has added the node that they share.
    const addsFirst = overhang[0] && spans[index - 1]?.to !== from;
    const additions: Addition[] = [];
    for (let step = Number(!addsFirst); step < Math.abs(ranks[1] - ranks[0]) + Number(overhang[1]); step++) {
      const rank = ranks[0] + (isReversed ? -step : step);
      const along = (keys[rank] % KEYS_PER_STRETCH) / STRETCH_STEPS;
      const share = shareAt(segment, from + (to - from) * (isReversed ? 1 - along : along));
      additions.push({ ends, share, point: points[side.index][rank] });
    }
    return additions;
  });
}

/** Cuts the triangle that has the edge from `a` to `b` into a fan through the vertices between them. */
function cut(triangles: number[][], [a, b]: number[], between: number[]): void {
  const index = triangles.findIndex((corners) =>
    corners.some((v, k) => v === a && corners[(k + 1) % 3] === b),
  );
  const apex = triangles[index][(triangles[index].indexOf(a) + 2) % 3];
  triangles[index] = [a, between[0], apex];
  between.forEach((vertex, k) => triangles.push([vertex, between[k + 1] ?? b, apex]));
}

function extended(values: Float32Array, count: number, additions: Addition[]): Float32Array {
  const width = values.length / count;
  const all = new Float32Array(width * (count + additions.length));
  all.set(values);
  additions.forEach(({ ends: [a, b], share }, index) => {
    for (let k = 0; k < width; k++)
      all[width * (count + index) + k] = values[width * a + k] * (1 - share) + values[width * b + k] * share;
  });
  return all;
}

/** Each group's new triangles go behind its own. */
function withFans(
  { result, stats }: CpuRun,
  fans: Map<number, number[][]>,
  added: number,
): [Uint32Array, number[]] {
  const indices = new Uint32Array(result.indices.length + 3 * added);
  let [first, next] = [0, 0];
  const groupSizes = stats.groupSizes.map((size) => {
    const start = next;
    indices.set(result.indices.subarray(3 * first, 3 * (first + size)), 3 * start);
    next += size;
    for (const [triangle, fan] of fans)
      if (triangle >= first && triangle < first + size)
        fan.forEach((corners, k) => indices.set(corners, 3 * (k === 0 ? start + triangle - first : next++)));
    first += size;
    return next - start;
  });
  return [indices, groupSizes];
}

export function fan(run: CpuRun, sides: Side[], pointsOf: (border: Border) => BorderPoints): CpuRun {
  const { result, stats, outline } = run;
  if (!outline || stats.triangles === 0 || sides.length === 0) return run;
  const [bySite, byCorner] = [spansBySite(sides), nodesByCorner(sides)];
  const moved = new Map<number, Point>();
  const additions: Addition[] = [];
  const fans = new Map<number, number[][]>();
  for (const segment of outline.segments) {
    const { triangle, edge, site } = segment;
    const corners = [...result.indices.subarray(3 * triangle, 3 * triangle + 3)];
    const ends = [corners[edge], corners[(edge + 1) % 3]];
    const between = additionsOf(segment, ends, bySite.get(site) ?? [], pointsOf, moved).map(
      (addition) => stats.vertices + additions.push(addition) - 1,
    );
    if (between.length > 0)
      cut(fans.get(triangle) ?? fans.set(triangle, [corners]).get(triangle)!, ends, between);
  }

  const [indices, groupSizes] = withFans(run, fans, additions.length);
  const arrays = Object.entries(result).flatMap(([name, values]) =>
    values.BYTES_PER_ELEMENT && name !== 'indices'
      ? [[name, extended(values, stats.vertices, additions)]]
      : [],
  );
  const joined: Result = {
    ...result,
    ...Object.fromEntries(arrays),
    indices,
    ...(result.groupSizes && { groupSizes }),
  };
  // Across a seam or a crease, a corner has vertices that are on no open edge.
  for (const { site, vertex } of outline.corners) {
    const { span, isTo } = byCorner.get(site) ?? {};
    if (!span) continue;
    const { keys, points } = pointsOf(span.side.border);
    const { position, weight } =
      points[span.side.index][rankIn(keys, keyAt(span, isTo ? span.to : span.from))];
    if (weight > 0) joined.positions.set(position, 3 * vertex);
  }
  additions.forEach(({ point }, index) => moved.set(stats.vertices + index, point));
  for (const [vertex, { position, normal }] of moved) {
    joined.positions.set(position, 3 * vertex);
    joined.normals.set(normal, 3 * vertex);
  }
  squareTangents(joined);
  const [triangles, vertices] = [stats.triangles + additions.length, stats.vertices + additions.length];
  return {
    result: joined,
    details: extended(run.details, stats.vertices, additions),
    stats: { ...stats, triangles, vertices, groupSizes },
    unjoined: run,
  };
}
