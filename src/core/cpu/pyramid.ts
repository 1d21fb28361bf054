/** Reads an error pyramid. gpu/shaders/pyramid.wgsl does the same on the GPU. */
import { CELL_SIZE, errorPyramidOf, PYRAMID_REACH, SPACING_COUNT } from '../heightfield/error-pyramid.ts';
import { wrapTexel, type Wraps } from '../heightfield/wrap.ts';
import type { HeightMap } from '../types.ts';
import { cross, scale, subtract, type Vec3 } from '../vector.ts';

function overlaps(points: Vec3[], center: Vec3, reach: number): boolean {
  const turn = Math.sign(cross(subtract(points[1], points[0]), subtract(points[2], points[0]))[2]);
  return points.every((start, side) => {
    const edge = subtract(points[(side + 1) % 3], start);
    return turn * cross(edge, subtract(center, start))[2] >= -reach * (Math.abs(edge[0]) + Math.abs(edge[1]));
  });
}

/** The greatest of each of a cell's entries, over a triangle of the map and a margin around it. */
export function greatestOver(map: HeightMap, wrap: Wraps, corners: Vec3[], margin = 0): number[] {
  const pyramid = errorPyramidOf(map, wrap);
  const low = [0, 1].map((axis) => Math.min(...corners.map((corner) => corner[axis])) - margin);
  const high = [0, 1].map((axis) => Math.max(...corners.map((corner) => corner[axis])) + margin);
  const cells = Math.max(high[0] - low[0], high[1] - low[1]) * pyramid.height;
  const level = Math.min(Math.ceil(Math.log2(Math.max(cells / PYRAMID_REACH, 1))), pyramid.coarser.length);
  const { height: side, data } = pyramid.coarser[level - 1] ?? pyramid;
  const first = low.map((value) => Math.floor(value * side));
  const last = high.map((value, axis) => Math.min(Math.floor(value * side), first[axis] + PYRAMID_REACH));
  const scaled = corners.map((corner) => scale(corner, side));

  const greatest = new Array<number>(CELL_SIZE).fill(-Infinity);
  for (let row = first[1]; row <= last[1]; row++) {
    for (let column = first[0]; column <= last[0]; column++) {
      if (side > 1 && !overlaps(scaled, [column + 0.5, row + 0.5, 0], 0.51 + margin * side)) continue;
      const at = CELL_SIZE * (wrapTexel(row, side, wrap[1]) * side + wrapTexel(column, side, wrap[0]));
      for (let k = 0; k < CELL_SIZE; k++) greatest[k] = Math.max(greatest[k], data[at + k]);
    }
  }
  return greatest;
}

export function errorAt(errors: number[], texels: number): number {
  if (texels <= 1) return errors[0] * texels;
  const step = Math.min(Math.floor(Math.log2(texels)), SPACING_COUNT - 2);
  return errors[step] + (errors[step + 1] - errors[step]) * Math.min(texels / 2 ** step - 1, 1);
}
