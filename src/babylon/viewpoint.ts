import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { View } from '../core/types.ts';
import { thinInstanceMatrices } from './internals.ts';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';

export type CameraView = Required<Pick<View, 'view' | 'projection' | 'viewportHeight'>> & {
  position: Vector3;
};

/** The cameras that draw a mesh. A stereo rig counts as its eyes. */
export function camerasFor(mesh: AbstractMesh): Camera[] {
  const { activeCameras, activeCamera } = mesh.getScene();
  return (activeCameras?.length ? activeCameras : [activeCamera ?? []].flat())
    .filter((camera) => camera.layerMask & mesh.layerMask)
    .flatMap((camera) => (camera.rigCameras.length > 0 ? camera.rigCameras : camera));
}

export const viewOf = (camera: Camera): CameraView => ({
  view: Array.from(camera.getViewMatrix().m),
  projection: Array.from(camera.getProjectionMatrix().m),
  position: camera.globalPosition.clone(),
  viewportHeight: Math.max(
    (camera.outputRenderTarget?.getRenderHeight() ?? camera.getEngine().getRenderHeight(true)) *
      camera.viewport.height,
    1,
  ),
});

/** The world matrix of each place where a mesh is drawn. */
export function placesOf(mesh: Mesh): Matrix[] {
  const world = mesh.computeWorldMatrix();
  const thin = thinInstanceMatrices(mesh);
  return thin.length > 0 ? thin.map((values) => Matrix.FromArray(values).multiply(world)) : [world];
}

/** Of all cameras and places, the pair in which a box looks largest. */
export function closestLook(
  cameras: CameraView[],
  places: Matrix[],
  center: Vector3,
  radius: number,
): { camera: CameraView; world: Matrix } {
  let best = { camera: cameras[0], world: places[0], size: -1 };
  for (const camera of cameras) {
    for (const world of places) {
      const scale = Math.cbrt(Math.abs(world.determinant()));
      const away = Vector3.Distance(Vector3.TransformCoordinates(center, world), camera.position);
      const distance = camera.projection[11] === 0 ? 1 : Math.max(away, 1e-3 * scale * radius);
      const size = (scale * camera.viewportHeight * Math.abs(camera.projection[5])) / distance;
      if (size > best.size) best = { camera, world, size };
    }
  }
  return best;
}
