/**
 * Coarsens patches that face away from the camera, as gpu/shaders/facing.wgsl does. However steep its slopes are, relief of
 * height h on a ball of radius r shows until acos(r / (r + h)) behind the outline. The factors fall over that angle.
 */
import { CONTROL } from '../mesh/controls.ts';
import { HIDDEN_SHARE, LEAST_HORIZON, leastCurvature } from '../settings/facing.ts';
import { dot, length, subtract, vec3At, type Vec3 } from '../vector.ts';
import { edgeLengths } from './density.ts';
import { cornersOf, type Job } from './job.ts';

/** The share of its factors that a patch keeps. */
export function facingShare({ mesh, rest, view: { eyeAndRelief } }: Job, patch: number): number {
  const relief = eyeAndRelief[3];
  if (relief === 0) return 1;
  const corners = cornersOf(mesh, patch);
  const normals = [0, 1, 2].map((k): Vec3 =>
    vec3At(mesh.controls, mesh.patches[4 * patch + k] * CONTROL.stride + CONTROL.normal),
  );
  const sights = corners.map((corner) => subtract(corner, vec3At(eyeAndRelief, 0)));
  const away = Math.min(...sights.map((sight, k) => dot(normals[k], sight) / length(sight) || 0));
  const curvature = Math.max(...edgeLengths(normals)) / Math.max(...edgeLengths(corners), 1e-30);
  const cosine = 1 / (1 + relief * Math.max(curvature, leastCurvature(rest)));
  const hidden = away / Math.max(Math.sqrt(1 - cosine * cosine), LEAST_HORIZON);
  return HIDDEN_SHARE ** Math.min(Math.max(hidden, 0), 1);
}
