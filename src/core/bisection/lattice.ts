/**
 * The pattern of a leaf: the mesh that an even number of further bisections make of it, with `size` segments to an edge.
 * A child's lattice refines its parent's. gpu/passes/indices.wgsl does the same on the GPU.
 */
import { childOf, rootTriangle, type Point, type Triangle } from './tree.ts';

/** Inside points are numbered in rows, from the one nearest the apex. */
export const latticeInsideIndex = ([x, y]: Point): number => ((x + y - 1) * (x + y - 2)) / 2 + y - 1;

export function latticeInsidePoints(size: number): Point[] {
  const points: Point[] = [];
  for (let row = 2; row < size; row++) for (let y = 1; y < row; y++) points.push([row - y, y]);
  return points;
}

export function latticeTriangles(size: number): Triangle[] {
  let triangles = [rootTriangle(0, size)];
  while (triangles.length < size * size)
    triangles = triangles.flatMap((triangle) => [childOf(triangle, 0), childOf(triangle, 1)]);
  return triangles;
}
