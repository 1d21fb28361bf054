/** The most that a point can move from the input surface, in object units. */
import { heightRange } from './height-range.ts';
import type { ReliefSpace } from './relief-space.ts';
import { hookReach, type ResolvedSettings } from './settings.ts';

/** The weights of a patch's six bends sum to at most this under Phong, and to less under PN. */
export const BEND_WEIGHT = 2 / 3;

export function reliefPadding({ displacement }: ResolvedSettings, { reach }: ReliefSpace): number {
  if (!displacement) return 0;
  const { map, midLevel, scale, vectors } = displacement;
  const { min, max } = heightRange(map, 'displacement.map', vectors === 'none' ? 1 : 4);
  const longest = vectors === 'none' ? 1 : Math.sqrt(3);
  return Math.max(Math.abs(min - midLevel), Math.abs(max - midLevel)) * Math.abs(scale) * longest * reach;
}

export function surfacePadding(settings: ResolvedSettings, space: ReliefSpace, maxBend: number): number {
  const bent = (settings.smoothing?.strength ?? 0) * maxBend * BEND_WEIGHT;
  return bent + reliefPadding(settings, space) + hookReach(settings) + Math.abs(settings.poke?.length ?? 0);
}
