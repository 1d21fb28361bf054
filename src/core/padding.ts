import { heightRange } from './height-range.ts';
import type { ResolvedSettings } from './settings.ts';

/** The most that smoothing, displacement and poke can move a point from the input surface, in object units. */
export function surfacePadding({ smoothing, displacement, poke }: ResolvedSettings, maxBend: number): number {
  // The weights of a patch's six bends sum to at most 2/3 under Phong, and to less under PN.
  const bent = ((smoothing?.strength ?? 0) * maxBend * 2) / 3 + Math.abs(poke?.length ?? 0);
  if (!displacement) return bent;
  const { min, max } = heightRange(displacement.map);
  const { midLevel, scale } = displacement;
  return bent + Math.max(Math.abs(min - midLevel), Math.abs(max - midLevel)) * Math.abs(scale);
}
