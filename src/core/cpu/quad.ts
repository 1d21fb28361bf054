/**
 * A quad's surface: bilinear, with its edges' bends blended across it as in a Coons patch. gpu/shaders/quad.wgsl
 * does the same on the GPU.
 */
import type { PreparedMesh } from '../mesh/prepare.ts';
import { isHalf, kindOf, partnerOf } from '../mesh/quads.ts';
import type { ResolvedSettings } from '../settings/resolve.ts';
import { add, addScaled, blend, scale, subtract, type Vec3 } from '../vector.ts';
import { limit } from './limit-slot.ts';
import { PatchSurface } from './surface.ts';

const STEP = 1e-4;

/** What a half's two edges add, each fading out towards the side opposite. */
function halfBend(half: PatchSurface, u: number, v: number): Vec3 {
  const bend = (weights: Vec3): Vec3 =>
    subtract(half.smoothed(weights), blend(half.corners.positions, weights));
  return addScaled(scale(bend([1 - u, u, 0]), 1 - v), bend([1 - v, 0, v]), 1 - u);
}

/** For any weights, the patch's surface. For half a quad, or on a cage, that is the triangle which touches it there. */
export function surfaceOf(
  mesh: PreparedMesh,
  patch: number,
  settings: ResolvedSettings,
): (weights: Vec3) => PatchSurface {
  if (mesh.subdivision && settings.smoothing) {
    const [flat, { strength }] = [{ ...settings, smoothing: undefined }, settings.smoothing];
    const cageAt = surfaceOf(mesh, patch, flat);
    return (weights) =>
      new PatchSurface(
        mesh,
        patch,
        flat,
        limit.limitCorners(mesh, patch, weights, strength, () => cageAt(weights).corners),
      );
  }
  const own = new PatchSurface(mesh, patch, settings);
  const kind = kindOf(mesh.patches, patch);
  if (!isHalf(kind)) return () => own;
  const other = new PatchSurface(mesh, partnerOf(patch, kind), settings);
  const bendAt = (u: number, v: number): Vec3 => add(halfBend(own, u, v), halfBend(other, 1 - u, 1 - v));
  const flat = { ...settings, smoothing: undefined };

  return ([, u, v]) => {
    const [positions, normals, uvs] = (['positions', 'normals', 'uvs'] as const).map((key) => {
      const [a, b, c] = own.corners[key];
      const twist = subtract(add(a, other.corners[key][0]), add(b, c));
      return [0, v, u].map((share, k) => addScaled(own.corners[key][k], twist, share - u * v));
    });
    if (settings.smoothing) {
      const slope = (du: number, dv: number): Vec3 =>
        scale(subtract(bendAt(u + du, v + dv), bendAt(u - du, v - dv)), 0.5 / STEP);
      const bend = [bendAt(u, v), slope(STEP, 0), slope(0, STEP)];
      positions.forEach(
        (position, k) =>
          (positions[k] = add(position, blend(bend, [1, Number(k === 1) - u, Number(k === 2) - v]))),
      );
    }
    return new PatchSurface(mesh, patch, flat, { positions, normals, uvs });
  };
}
