import { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';

/** The private members that this folder cannot do without, by the path to their owner from a mesh. */
const members: Record<string, string> = {
  mesh:
    '_draw _processRendering _hasDrawObservers _getRenderingFillMode _markSubMeshesAsAttributesDirty _markSubMeshesAsDirty ' +
    '_releaseRenderPassId _processCollisionsForSubMeshes _geometry _masterMesh _boundingInfo _internalMeshDataInfo _thinInstanceDataStorage',
  thinInstances: 'matrixData instancesCount boundingVectors',
  subMesh: '_id _invalidateVertexBuffers',
  scene: '_activeIndices _isInRenderingMeshEvaluation _isInIntermediateRendering',
  engine: '_releaseBuffer _uploadDataToTextureDirectly _uploadImageToTexture',
  webGpu: '_device _currentDrawContext',
  drawContext: '_setExternalIndirectDraw _invalidateVertexBuffers',
};

/** Throws, before anything is changed, if this version of Babylon lacks a private member that the library uses. */
export function checkBabylon(mesh: Mesh): void {
  const engine = mesh.getEngine();
  const owners: Record<string, object | undefined> = {
    mesh,
    thinInstances: mesh._thinInstanceDataStorage,
    subMesh: mesh.subMeshes?.[0],
    scene: mesh.getScene(),
    engine,
    webGpu: engine.isWebGPU ? engine : undefined,
    drawContext: engine.isWebGPU ? engine._currentDrawContext : undefined,
  };
  const missing = Object.entries(members).flatMap(([owner, names]) =>
    names.split(' ').filter((name) => owners[owner] && !(name in owners[owner])),
  );
  refuseMissing(missing);
}

/** The same for a texture, once it is used as a map. */
export function checkInternalTexture(texture: object): void {
  refuseMissing(['_hardwareTexture', '_useSRGBBuffer'].filter((name) => !(name in texture)));
}

function refuseMissing(missing: string[]): void {
  if (missing.length === 0) return;
  throw new Error(
    `babylon-tessellation cannot work with Babylon.js ${AbstractEngine.Version}, which lacks ${missing.join(', ')}. ` +
      "Use a version within the package's peer range for @babylonjs/core.",
  );
}
