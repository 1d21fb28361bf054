import { mergeEqual } from '../../core/mesh/edge-faults.ts';
import { length, subtract, type Vec3 } from '../../core/vector.ts';
import { distance, nextSlot } from '../geometry.ts';
import type { Sheet } from './sheet.ts';

/** An edge shorter than this many widths of the rim is short enough as it is. */
const LONG = 2;

/**
 * The relief rises from the mask's border within one triangle, which over a level part of the map may be a large one.
 * This cuts a strip of `width` along the border, and so keeps the rise within that.
 */
export function cutRim(sheet: Sheet, width: number): void {
  const { triangles, twins } = sheet;
  const border = new Set<string>();
  const masked = triangles.flatMap((triangle, index) => {
    if (!triangle.isMasked) return [];
    const points = sheet.pointsOf(triangle);
    return points.map((from, k) => {
      const ends = [from, points[(k + 1) % 3]];
      if (triangles[Math.floor(twins[3 * index + k] / 3)]?.isMasked === false)
        for (const end of ends) border.add(String(end));
      return ends;
    });
  });
  const onBorder = new Set(sheet.points.filter((point) => border.has(String(point))));
  const keyOf = (ends: Vec3[]): string => ends.map(String).sort().join(' ');
  const kept = new Set(masked.filter((ends) => ends.some((end) => onBorder.has(end))).map(keyOf));

  /** The share of an edge that the rim takes, if the edge leaves the mask and so many of its ends are on the border. */
  const rimOf = (from: Vec3, to: Vec3, ends: number): number | undefined => {
    if (Number(onBorder.has(from)) + Number(onBorder.has(to)) !== ends) return undefined;
    const size = length(subtract(to, from));
    return size > LONG * width && !kept.has(keyOf([from, to])) ? width / size : undefined;
  };
  sheet.cut((from, to) => rimOf(from, to, 2) && 0.5, { repeats: false });
  sheet.cut(
    (from, to) => {
      const share = rimOf(from, to, 1);
      return share && (onBorder.has(from) ? share : 1 - share);
    },
    { repeats: false },
  );
}

/** How far each vertex is from the triangles that begin at slot `firstMasked`, along edges, up to `reach`. */
export function distancesFromMask(
  positions: Float32Array,
  indices: Uint32Array,
  firstMasked: number,
  reach: number,
): Float64Array {
  const points = mergeEqual(positions);
  const distances = new Float64Array(points.length).fill(reach);
  for (const vertex of indices.subarray(firstMasked)) distances[points[vertex]] = 0;
  for (let isChanged = true; isChanged;) {
    isChanged = false;
    for (let slot = 0; slot < firstMasked; slot++) {
      const [a, b] = [points[indices[slot]], points[indices[nextSlot(slot)]]];
      if (distances[a] === distances[b]) continue;
      const [near, far] = distances[a] < distances[b] ? [a, b] : [b, a];
      const through = distances[near] + distance(positions, a, b);
      if (through < distances[far]) [distances[far], isChanged] = [through, true];
    }
  }
  return distances.map((_, vertex) => distances[points[vertex]]);
}
