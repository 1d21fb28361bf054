import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMeshRanges } from './sub-mesh-ranges.ts';

const partsOf = ({ geometry, skeleton, morphTargetManager: morphs }: Mesh): unknown[] => [
  geometry,
  geometry?.getIndices(),
  geometry?.getVerticesDataKinds().length,
  skeleton,
  morphs,
  morphs?.numTargets,
];

/**
 * For a mesh that has no drawing yet to follow its edits. Comparing its vertices instead would hold up a page.
 * Returns the end of the watch, which says whether there were any.
 */
export function watchEdits(mesh: Mesh): () => boolean {
  const [geometry, parts, ranges] = [mesh.geometry!, partsOf(mesh), new SubMeshRanges(mesh)];
  const { onGeometryUpdated: earlier } = geometry;
  let isEdited = false;
  const listener: typeof earlier = (...input) => {
    isEdited = true;
    earlier?.apply(geometry, input);
  };
  geometry.onGeometryUpdated = listener;
  return () => {
    if (geometry.onGeometryUpdated === listener) geometry.onGeometryUpdated = earlier;
    return isEdited || ranges.update() || partsOf(mesh).some((part, k) => part !== parts[k]);
  };
}
