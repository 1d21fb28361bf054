/** A document keeps any camera as an orbit about what it looks at. */
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { CameraPose } from '../../io/project/document.ts';

/** The one that the user steers. With several viewports, `activeCamera` is merely the one that was drawn last. */
export function mainCameraOf({ activeCamera, activeCameras }: Scene): Camera | null {
  return activeCameras?.find(({ inputs }) => inputs?.attachedToElement) ?? activeCameras?.[0] ?? activeCamera;
}

/** A camera that follows something has no pose of its own. */
const isFree = (camera: Camera | null): camera is TargetCamera =>
  camera instanceof TargetCamera && !camera.parent && !camera.lockedTarget;

export function poseOf(camera: Camera | null): CameraPose | undefined {
  if (camera instanceof ArcRotateCamera) {
    const { target, alpha, beta, radius } = camera;
    return { target: target.asArray(), alpha, beta, radius };
  }
  if (!isFree(camera)) return undefined;
  const { position, rotation, rotationQuaternion } = camera;
  const { x: pitch, y: yaw } = rotationQuaternion?.toEulerAngles() ?? rotation;
  const sign = camera.getScene().useRightHandedSystem ? -1 : 1;
  const ahead = new Vector3(
    Math.sin(yaw) * Math.cos(pitch),
    -Math.sin(pitch),
    Math.cos(yaw) * Math.cos(pitch),
  ).scale(sign);
  const [alpha, beta] = [Math.atan2(-ahead.z, -ahead.x), Math.acos(-ahead.y)];
  return { target: position.add(ahead).asArray(), alpha, beta, radius: 1 };
}

export function setPose(camera: Camera | null, { target, alpha, beta, radius }: CameraPose): void {
  if (camera instanceof ArcRotateCamera) {
    // A target is often a mesh's own position.
    if (!camera.getScene().meshes.some(({ position }) => position === camera.target))
      camera.target.fromArray(target);
    Object.assign(camera, { alpha, beta, radius });
  } else if (isFree(camera)) {
    const back = new Vector3(
      Math.cos(alpha) * Math.sin(beta),
      Math.cos(beta),
      Math.sin(alpha) * Math.sin(beta),
    );
    camera.position = back.scale(radius).addInPlaceFromFloats(...target);
    camera.setTarget(Vector3.FromArray(target));
  }
}
