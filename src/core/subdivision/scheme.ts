/** All that the rest of the library knows of Catmull-Clark surfaces. Their code is downloaded only when it is needed. */
import type { CageStats, Smoothing } from '../types.ts';

/** The settings that a cage is prepared for. */
export interface CageRules {
  boundary: 'smooth' | 'corners';
  creaseAngle: number;
}

/** What a cage has besides the arrays of any prepared mesh. */
export interface Subdivision {
  rules: CageRules;
  /** The controls of the patches. The refined points follow them. */
  cageCount: number;
  /** See words.ts. */
  words: Float32Array<ArrayBuffer>;
  firstStencil: number;
  /** All patches, where the records of whole faces have room for polynomials. Otherwise 0. */
  polynomialPatches: number;
  /** For each slot on an edge of the cage, the input's slot on that edge. Otherwise -1. */
  inputSlots: Int32Array;
  inputKinds?: Uint8Array;
  stats: CageStats;
}

export const subdivides = (smoothing?: Smoothing): smoothing is Smoothing & { method: 'catmull-clark' } =>
  smoothing?.method === 'catmull-clark';

/** The patch of the input that a patch lies on. */
export function inputPatchOf({ subdivision }: { subdivision?: Subdivision }, patch: number): number {
  return subdivision
    ? Math.floor(Math.max(...subdivision.inputSlots.subarray(3 * patch, 3 * patch + 3)) / 3)
    : patch;
}
