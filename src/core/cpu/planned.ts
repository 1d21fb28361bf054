import type { Bisection } from '../bisection/choice.ts';
import type { Cuts } from '../pattern/factors.ts';
import type { Leaves } from './bisect/leaves.ts';
import type { Patches } from './requests.ts';

/** The rounded factors of every patch, within the budget. */
export interface Plan {
  kinds: Uint8Array;
  dropped: Uint8Array;
  /** For each site, whether it emits vertices. */
  emits: Uint8Array;
  culled: number;
  patches: Patches;
  bisected?: Bisection & { leaves: Leaves };
  /** Four for each patch, before they are rounded. Bisection has none. */
  factors?: Uint32Array;
  cuts: (patch: number) => Cuts;
  /** Before poke. Under isolines, the segments. */
  triangles: number;
  level: number;
  /** The triangles at level 0. */
  demand: number;
  /** The budget ended the splitting early. */
  exhausted: boolean;
}
