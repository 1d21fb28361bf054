import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Bounds, View } from '../core/types.ts';
import { thinInstanceMatrices } from './internals.ts';

export type CameraView = Required<Pick<View, 'view' | 'projection' | 'viewportHeight'>> & {
  position: Vector3;
};

/** The cameras that draw a mesh. A stereo rig counts as its eyes. */
export function camerasFor(mesh: AbstractMesh): Camera[] {
  const { activeCameras, activeCamera, frameGraph } = mesh.getScene();
  return (activeCameras?.length ? activeCameras : [activeCamera ?? frameGraph?.findMainCamera() ?? []].flat())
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

const [place, point] = [new Matrix(), new Vector3()];

/** Visits the world matrix of each place where a mesh is drawn. There may be very many, so the matrix is reused. */
function visitPlaces(mesh: Mesh, visit: (world: Matrix) => void): void {
  const world = mesh.computeWorldMatrix();
  const thin = thinInstanceMatrices(mesh);
  if (!thin) return visit(world);
  for (let at = 0; at < thin.length; at += 16)
    visit(Matrix.FromArrayToRef(thin, at, place).multiplyToRef(world, place));
}

/** Of all cameras and places, the pair in which a box looks largest. Without cameras, the first place. */
export function closestLook(cameras: CameraView[], meshes: Mesh[], { min, max }: Bounds): View {
  const center = Vector3.Center(Vector3.FromArray(min), Vector3.FromArray(max));
  const radius = Vector3.Distance(center, Vector3.FromArray(max));
  let best: { camera?: CameraView; world: number[]; size: number } | undefined;
  let places = 0;
  const visit = (world: Matrix): void => {
    places++;
    best ??= { camera: cameras[0], world: Array.from(world.m), size: -1 };
    const scale = Math.cbrt(Math.abs(world.determinant()));
    Vector3.TransformCoordinatesToRef(center, world, point);
    for (const camera of cameras) {
      const away = Math.max(Vector3.Distance(point, camera.position), 1e-3 * scale * radius);
      const distance = camera.projection[11] === 0 ? 1 : away;
      const size = (scale * camera.viewportHeight * Math.abs(camera.projection[5])) / distance;
      if (size > best.size) best = { camera, world: Array.from(world.m), size };
    }
  };
  for (const mesh of meshes) visitPlaces(mesh, visit);

  const { camera, world } = best!;
  if (!camera) return { world };
  const { view, projection, viewportHeight } = camera;
  return { world, view, projection, viewportHeight, shared: places * cameras.length > 1 };
}
