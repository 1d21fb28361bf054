import type { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import type { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Look } from '../../state/example.ts';

const MARGIN = 1.05;

/**
 * Fits the shadow map to the look's box. Under a low sun a piece of ground is a thin strip, so a tight fit
 * spends the texels along the shadows, where they are stretched the most.
 */
export function fitShadows(sun: DirectionalLight, shadows: ShadowGenerator, look: Look): void {
  const [min, max] = [Vector3.FromArray(look.shadowBox.min), Vector3.FromArray(look.shadowBox.max)];
  const half = max.subtract(min).scale(MARGIN / 2);
  const reach = ({ x, y, z }: Vector3): number =>
    Math.abs(x) * half.x + Math.abs(y) * half.y + Math.abs(z) * half.z;

  const forward = sun.direction;
  const right = Vector3.Cross(Vector3.Up(), forward).normalize();
  const up = Vector3.Cross(forward, right);
  // The floor must be in range as far as the top of the box casts its shadow.
  const depth = 2 * reach(forward) + (2 * half.y) / Math.sin(look.sun.elevation);

  sun.autoUpdateExtends = false;
  sun.shadowOrthoScale = 0;
  sun.position = Vector3.Center(min, max).subtract(forward.scale(reach(forward)));
  sun.orthoRight = reach(right);
  sun.orthoLeft = -reach(right);
  sun.orthoTop = reach(up);
  sun.orthoBottom = -reach(up);
  sun.shadowMinZ = 0;
  sun.shadowMaxZ = depth;
  sun.forceProjectionMatrixCompute();

  // Both biases follow the size of a texel, so that they suit a model of any size.
  const texel = (2 * Math.max(reach(right), reach(up))) / shadows.mapSize;
  shadows.bias = (3 * texel) / depth;
  shadows.normalBias = (4 * reach(up)) / shadows.mapSize;
}

/** Moves fitted shadows to `position`, by whole texels, so that their edges do not crawl. */
export function moveShadows(sun: DirectionalLight, shadows: ShadowGenerator, position: Vector3): void {
  const right = Vector3.Cross(Vector3.Up(), sun.direction).normalize();
  const up = Vector3.Cross(sun.direction, right);
  const excess = (axis: Vector3, reach: number): Vector3 =>
    axis.scale(Vector3.Dot(position, axis) % ((2 * reach) / shadows.mapSize));
  sun.position = position.subtract(excess(right, sun.orthoRight)).subtract(excess(up, sun.orthoTop));
}
