/** The most that a point can move from the input surface, in object units. */
import { heightRange } from '../heightfield/range.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import type { DisplacementSpace } from './displacement-space.ts';
import { hookReach, type ResolvedSettings } from './resolve.ts';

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

export function surfacePadding(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  space: DisplacementSpace,
  maxBend = mesh.maxBend,
): number {
  const added = hookReach(settings) + Math.abs(settings.poke?.length ?? 0) + hairReach(settings);
  return bendShare(mesh, settings) * maxBend + displacementPadding(settings, space) + added;
}
