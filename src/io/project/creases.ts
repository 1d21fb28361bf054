import { boundsOf, weld } from '../../core/mesh/weld.ts';
import type { Creases, MeshData } from '../../core/types.ts';
import { creasesFrom } from '../../model/creases.ts';
import type { CreaseEdit } from './document.ts';

/** A cage's own creases, with a document's edits in their place. Edits past the mesh's end are left out. */
export function editedCreases(
  data: Pick<MeshData, 'positions' | 'indices'>,
  own: Creases | undefined,
  edits: CreaseEdit[],
): Creases {
  const indices = data.indices!;
  const points = weld(data.positions, indices, boundsOf(data.positions, indices));
  const byEdge = new Map<string, number[]>();
  const set = (a: number, b: number, sharpness: number): void =>
    void byEdge.set([points[a], points[b]].sort().join(), [a, b, sharpness]);
  own?.sharpness.forEach((sharpness, k) => set(own.edges[2 * k], own.edges[2 * k + 1], sharpness));
  for (const [start, end, sharpness] of edits)
    if (Math.max(start, end) < indices.length) set(indices[start], indices[end], sharpness);
  return creasesFrom([...byEdge.values()].filter(([, , sharpness]) => sharpness > 0));
}
