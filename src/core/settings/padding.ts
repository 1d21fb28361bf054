/** The most that a point can move from the input surface, in object units. */
import { heightRange } from '../heightfield/range.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import type { Bounds } from '../types.ts';
import type { Vec3 } from '../vector.ts';
import type { DisplacementSpace } from './displacement-space.ts';
import { hasGeneralDisplacement, hookReach, type ResolvedSettings } from './resolve.ts';

/** The weights of a triangle's six bends sum to at most 2/3, and those of a quad's eight to 1. */
export const bendShare = ({ quadCount }: PreparedMesh, { smoothing }: ResolvedSettings): number =>
  (smoothing?.strength ?? 0) * (quadCount > 0 ? 1 : 2 / 3);

const hairReach = ({ isolines }: ResolvedSettings): number =>
  isolines
    ? Math.abs(isolines.length) * (1 + Math.hypot(...isolines.lean) + Math.sqrt(3) * isolines.variation)
    : 0;

export function displacementPadding(
  { displacement }: ResolvedSettings,
  { reach }: DisplacementSpace,
): number {
  if (!displacement) return 0;
  const { map, midLevel, scale, vectors } = displacement;
  const { min, max } = heightRange(map, 'displacement.map', vectors === 'none' ? 1 : 4);
  const longest = vectors === 'none' ? 1 : Math.sqrt(3);
  return Math.max(Math.abs(min - midLevel), Math.abs(max - midLevel)) * Math.abs(scale) * longest * reach;
}

/** A box around every offset that the displacement can give. A flat ground, for one, moves only up and down. */
export function displacementBounds(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  space: DisplacementSpace,
): Bounds {
  const { displacement } = settings;
  const reach = displacementPadding(settings, space);
  if (!displacement || mesh.deformation || hasGeneralDisplacement(settings))
    return { min: [-reach, -reach, -reach], max: [reach, reach, reach] };
  const heights = Object.values(heightRange(displacement.map, 'displacement.map'));
  const offsets = heights.map((height) => (height - displacement.midLevel) * displacement.scale);
  const along = (pick: typeof Math.min): Vec3 =>
    [0, 1, 2].map((axis) => {
      // A blend of normals is made unit again, which can take it as far as 1, but not across 0.
      const [least, most] = [mesh.normalBounds.min[axis], mesh.normalBounds.max[axis]];
      const directions = [least < 0 ? -1 : least, most > 0 ? 1 : most];
      return pick(...directions.flatMap((direction) => offsets.map((offset) => direction * offset)));
    }) as Vec3;
  return { min: along(Math.min), max: along(Math.max) };
}

export function surfacePadding(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  space: DisplacementSpace,
  maxBend = mesh.maxBend,
): number {
  const added = hookReach(settings) + Math.abs(settings.poke?.length ?? 0) + hairReach(settings);
  return bendShare(mesh, settings) * maxBend + displacementPadding(settings, space) + added;
}
