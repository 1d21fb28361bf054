/** Reads an error pyramid. gpu/shaders/pyramid.wgsl does the same on the GPU. */
import { CELL_SIZE, errorPyramidOf, PYRAMID_REACH, SPACING_COUNT } from '../heightfield/error-pyramid.ts';
import { wrapTexel, type Wraps } from '../heightfield/wrap.ts';
import type { HeightMap } from '../types.ts';
import type { Vec3 } from '../vector.ts';

/** Whether a point, in cells, is within `reach` of the inner side of an edge. */
function isWithin(
  start: Vec3,
  end: Vec3,
  side: number,
  x: number,
  y: number,
  turn: number,
  reach: number,
): boolean {
  const dx = end[0] - start[0];
  const dy = end[1] - start[1];
  return (
    turn * (dx * (y - side * start[1]) - dy * (x - side * start[0])) >= -reach * (Math.abs(dx) + Math.abs(dy))
  );
}

/** The greatest of each of a cell's entries, over a triangle of the map and a margin around it. */
export function greatestOver(
  map: HeightMap,
  wrap: Wraps,
  { 0: a, 1: b, 2: c }: Vec3[],
  margin = 0,
  firstEntry = 0,
  entries = CELL_SIZE,
): number[] {
  const { min, max, floor } = Math;
  const pyramid = errorPyramidOf(map, wrap);
  const left = min(a[0], b[0], c[0]) - margin;
  const right = max(a[0], b[0], c[0]) + margin;
  const bottom = min(a[1], b[1], c[1]) - margin;
  const top = max(a[1], b[1], c[1]) + margin;
  const cells = max(right - left, top - bottom) * pyramid.height;
  const level = min(Math.ceil(Math.log2(max(cells / PYRAMID_REACH, 1))), pyramid.coarser.length);
  const { height: side, data } = level > 0 ? pyramid.coarser[level - 1] : pyramid;
  const firstColumn = floor(left * side);
  const firstRow = floor(bottom * side);
  const lastColumn = min(floor(right * side), firstColumn + PYRAMID_REACH);
  const lastRow = min(floor(top * side), firstRow + PYRAMID_REACH);
  const turn = Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
  const reach = 0.51 + margin * side;

  const greatest = [-Infinity];
  while (greatest.length < entries) greatest.push(-Infinity);
  for (let row = firstRow, y = row + 0.5; row <= lastRow; row++, y++) {
    for (let column = firstColumn, x = column + 0.5; column <= lastColumn; column++, x++) {
      const overlaps =
        isWithin(a, b, side, x, y, turn, reach) &&
        isWithin(b, c, side, x, y, turn, reach) &&
        isWithin(c, a, side, x, y, turn, reach);
      if (side > 1 && !overlaps) continue;
      const at =
        CELL_SIZE * (wrapTexel(row, side, wrap[1]) * side + wrapTexel(column, side, wrap[0])) + firstEntry;
      for (let k = 0; k < entries; k++) greatest[k] = max(greatest[k], data[at + k]);
    }
  }
  return greatest;
}

/** The last spacing that is no wider than this, and that has another after it. */
const stepOf = (texels: number): number => 31 - Math.clz32(Math.min(texels, 1 << (SPACING_COUNT - 2)));

/** `errorAt` for one spacing, which needs only two entries of each cell. */
export function errorOver(map: HeightMap, wrap: Wraps, corners: Vec3[], texels: number): number {
  const step = stepOf(Math.max(texels, 1));
  return errorAt(greatestOver(map, wrap, corners, 0, step, 2), Math.min(texels / (1 << step), 1.999999));
}

export function errorAt(errors: number[], texels: number): number {
  if (texels <= 1) return errors[0] * texels;
  const step = stepOf(texels);
  return errors[step] + (errors[step + 1] - errors[step]) * Math.min(texels / (1 << step) - 1, 1);
}
