import type { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Framing, Look } from '../../state/example.ts';
import type { Vec3 } from '../../../io/project/document.ts';

/** Moves the camera, and scales its limits, clip planes and controls to the scene. */
export function applyFraming(camera: ArcRotateCamera, framing: Framing): void {
  camera.setTarget(Vector3.FromArray(framing.target));
  camera.alpha = framing.alpha;
  camera.beta = framing.beta;
  // Framings suit a view at least this wide for its height.
  const backOff = framing.fitsWidth ? Math.max(1.3 / camera.getEngine().getAspectRatio(camera), 1) : 1;
  camera.radius = Math.min(backOff * framing.radius, framing.maxRadius);
  camera.fov = framing.fov;
  camera.lowerRadiusLimit = framing.minRadius;
  camera.upperRadiusLimit = framing.maxRadius;
  camera.upperBetaLimit = framing.maxBeta;
  camera.minZ = framing.radius / 100;
  camera.maxZ = framing.radius * 100;
  camera.wheelDeltaPercentage = 0.01;
  camera.useNaturalPinchZoom = true;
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
      fitsWidth: true,
      minRadius: size * 0.1,
      maxRadius: size * 2.6,
      maxBeta: Math.PI / 2,
    },
    look: {
      sun: { azimuth: alpha - 0.95, elevation: 0.72, color: [1, 0.89, 0.74], intensity: 5.5 },
      // The sky begins above the top of the view, which leaves a plain dark wall behind the model.
      sky: {
        zenith: [0.55, 0.68, 0.92],
        horizon: [0.035, 0.045, 0.065],
        ground: [0.3, 0.3, 0.32],
        dip: -0.32,
      },
      exposure: 1.2,
      haze: { start: size * 1.6, end: size * 6 },
      shadowBox: { min, max },
      floor: { height: min[1], color: [0.11, 0.12, 0.14] },
    },
  };
}
