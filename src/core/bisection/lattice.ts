/**
 * The pattern of a leaf: the mesh that an even number of further bisections make of it, with `size` segments to an edge.
 * A child's lattice refines its parent's. gpu/passes/indices.wgsl does the same on the GPU.
 */
import { childOf, rootTriangle, type Triangle } from './tree.ts';

/** Inside points are numbered in rows, from the one nearest the apex. */
export const latticeInsideIndex = (x: number, y: number): number => ((x + y - 1) * (x + y - 2)) / 2 + y - 1;

export function latticeTriangles(size: number): Triangle[] {
  let triangles = [rootTriangle(0, size)];
  while (triangles.length < size * size)
    triangles = triangles.flatMap((triangle) => [childOf(triangle, 0), childOf(triangle, 1)]);
  return triangles;
}
