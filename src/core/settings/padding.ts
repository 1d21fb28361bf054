/** The most that a point can move from the input surface, in object units. */
import { heightRange } from '../heightfield/range.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import type { Bounds } from '../types.ts';
import type { Vec3 } from '../vector.ts';
import type { DisplacementSpace } from './displacement-space.ts';
import { partsOf } from './groups.ts';
import { blended } from './layers.ts';
import {
  hasGeneralDisplacement,
  hookReach,
  type ResolvedDisplacement,
  type ResolvedSettings,
} from './resolve.ts';

/** Adaptive density coarsens a piece only this many radii beyond the view, since its relief casts shadows that far. */
export const SHADOW_REACH = 5;

/** The weights of a triangle's six bends sum to at most 2/3, and those of a quad's eight to 1. A cage only shrinks. */
export const bendShare = (
  { quadCount, subdivision }: PreparedMesh,
  { smoothing }: ResolvedSettings,
): number => (subdivision ? 0 : (smoothing?.strength ?? 0) * (quadCount > 0 ? 1 : 2 / 3));

const hairReach = ({ isolines }: ResolvedSettings): number =>
  isolines
    ? Math.abs(isolines.length) * (1 + Math.hypot(...isolines.lean) + Math.sqrt(3) * isolines.variation)
    : 0;

function mapOffsets({ map, midLevel, scale, vectors }: ResolvedDisplacement): number[] {
  const { min, max } = heightRange(map, 'displacement.map', vectors === 'none' ? 1 : 4);
  return [(min - midLevel) * scale, (max - midLevel) * scale];
}

/** The least and the greatest offset, before the displacement's own mask. */
export function offsetRange(displacement?: ResolvedDisplacement): number[] {
  const ordered = (offsets: number[]): number[] => [Math.min(...offsets), Math.max(...offsets)];
  if (!displacement?.layers) return displacement ? ordered(mapOffsets(displacement)) : [0, 0];
  let below = [0, 0];
  let range = below;
  for (const layer of displacement.layers) {
    // A point lies in one tile of a set at most.
    if (!layer.isNextTile) below = range;
    const whole = ordered(mapOffsets(layer)).map((own, end) => blended(layer, below[end], own, 1));
    const isEverywhere = !(layer.mask ?? layer.vertexColor ?? layer.byHeight ?? layer.tile);
    range = ordered(isEverywhere ? whole : [...whole, ...range]);
  }
  return range;
}

/** `reach` is that of the space of displacements in world units. */
export function reachOf(
  displacement: ResolvedDisplacement | undefined,
  { reach }: DisplacementSpace,
): number {
  const [least, most] = offsetRange(displacement);
  const longest = (displacement?.vectors ?? 'none') === 'none' ? 1 : Math.sqrt(3);
  return Math.max(-least, most) * longest * (displacement?.units === 'world' ? reach : 1);
}

export const displacementPadding = (settings: ResolvedSettings, space: DisplacementSpace): number =>
  Math.max(...partsOf(settings).map((displacement) => reachOf(displacement, space)));

/** A box around every offset that the displacement can give. A flat ground, for one, moves only up and down. */
export function displacementBounds(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  space: DisplacementSpace,
): Bounds {
  const parts = partsOf(settings);
  const reach = displacementPadding(settings, space);
  if (mesh.deformation || parts.some((displacement) => hasGeneralDisplacement({ ...settings, displacement })))
    return { min: [-reach, -reach, -reach], max: [reach, reach, reach] };
  const offsets = parts.flatMap(offsetRange);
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
