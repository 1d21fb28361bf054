import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { tessellationOf } from '../../babylon/mesh/lookup.ts';

/** Gives a mesh that stands in for another the same lights, shadows and mirrors. */
export function joinListsOf(original: AbstractMesh, mesh: AbstractMesh): void {
  const { textures, lights } = original.getScene();
  const surface = tessellationOf(original);
  const names = [original, ...(surface?.sourceMesh === original ? [surface] : [])];
  const lists = [
    ...textures.map((texture) => (texture as RenderTargetTexture).renderList),
    ...lights.flatMap(({ includedOnlyMeshes, excludedMeshes }) => [includedOnlyMeshes, excludedMeshes]),
  ];
  for (const list of lists) {
    if (!list || !names.some((one) => list.includes(one)) || list.includes(mesh)) continue;
    list.push(mesh);
    mesh.onDisposeObservable.addOnce(() => list.includes(mesh) && list.splice(list.indexOf(mesh), 1));
  }
  if (!mesh.isAnInstance) mesh.receiveShadows = original.receiveShadows;
}
