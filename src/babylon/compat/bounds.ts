import { BoundingInfo } from '@babylonjs/core/Culling/boundingInfo.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Bounds } from '../../core/types.ts';

const [low, high] = [new Vector3(), new Vector3()];

/** What `refreshBoundingInfo` does, with a box in place of the vertices. */
export function setBox(mesh: AbstractMesh, { min, max }: Bounds): void {
  const info = mesh['_boundingInfo'];
  if (info?.isLocked) return;
  low.fromArray(min);
  high.fromArray(max);
  if (info) info.reConstruct(low, high);
  else mesh.buildBoundingInfo(low, high);
  for (const subMesh of mesh.subMeshes ?? [])
    if (!subMesh.IsGlobal) subMesh.setBoundingInfo(new BoundingInfo(low, high));
  mesh._updateBoundingInfo();
}

/** Has a mesh, its instances and its thin instances work out their bounds again. */
export function refreshAllBounds(mesh: Mesh): void {
  mesh.rawBoundingInfo = null;
  mesh._thinInstanceDataStorage.boundingVectors.length = 0;
  mesh.refreshBoundingInfo(true, true);
  if (mesh.hasThinInstances && !mesh.doNotSyncBoundingInfo) mesh.thinInstanceRefreshBoundingInfo(false);
  for (const instance of mesh.instances) instance.refreshBoundingInfo(true, true);
}
