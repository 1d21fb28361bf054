import type { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Framing, Look, Vec3 } from '../example.ts';

/** Moves the camera, and scales its limits, clip planes and controls to the subject. */
export function applyFraming(camera: ArcRotateCamera, framing: Framing): void {
  camera.setTarget(Vector3.FromArray(framing.target));
  camera.alpha = framing.alpha;
  camera.beta = framing.beta;
  camera.radius = framing.radius;
  camera.fov = framing.fov;
  camera.lowerRadiusLimit = framing.minRadius;
  camera.upperRadiusLimit = framing.maxRadius;
  camera.upperBetaLimit = framing.maxBeta;
  camera.minZ = framing.radius / 100;
  camera.maxZ = framing.radius * 100;
  camera.wheelDeltaPercentage = 0.01;
  camera.panningSensibility = 5000 / framing.radius;
}

/** A studio view of any model, from its world bounds with the displacement included. */
export function frameModel(min: Vec3, max: Vec3): { framing: Framing; look: Look } {
  const [low, high] = [Vector3.FromArray(min), Vector3.FromArray(max)];
  const size = Vector3.Distance(low, high) || 1;
  const alpha = -Math.PI / 2 + 0.4;
  return {
    framing: {
      target: Vector3.Center(low, high).asArray(),
      alpha,
      beta: 1.3,
      radius: size * 1.6,
      fov: 0.6,
      minRadius: size * 0.1,
      maxRadius: size * 4,
      maxBeta: Math.PI / 2,
    },
    look: {
      sun: { azimuth: alpha - 1.05, elevation: 0.6, color: [1, 0.9, 0.76], intensity: 4.5 },
      sky: { zenith: [0.3, 0.38, 0.52], horizon: [0.075, 0.09, 0.12], ground: [0.09, 0.085, 0.08] },
      exposure: 1.2,
      haze: { start: size * 2, end: size * 7 },
      shadowBox: { min, max },
      floor: { height: min[1], color: [0.1, 0.105, 0.12] },
    },
  };
}
