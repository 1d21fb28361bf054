import type { Creases } from '../core/types.ts';

/** The same creases after the vertices were renumbered or split. Both lists of indices hold the same triangles. */
export function renumberCreases(
  creases: Creases,
  before: ArrayLike<number>,
  after: ArrayLike<number>,
): Creases {
  const ends = new Map(Array.from(creases.edges, (vertex) => [vertex, 0]));
  for (let slot = 0; slot < before.length; slot++)
    if (ends.has(before[slot])) ends.set(before[slot], after[slot]);
  return { ...creases, edges: creases.edges.map((vertex) => ends.get(vertex)!) };
}

/** From two vertices and a sharpness for each edge. */
export const creasesFrom = (list: number[][]): Creases => ({
  edges: Uint32Array.from(list.flatMap(([a, b]) => [a, b])),
  sharpness: Float32Array.from(list, (crease) => crease[2]),
});
