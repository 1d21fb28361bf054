import type { ResolvedSettings } from '../../settings/resolve.ts';
import type { Variant } from '../kernel.ts';

/** Passes over the output run for its whole capacity: spare threads cost less than an indirect dispatch. */
export interface Workload {
  /** 0 where the mesh has no skin or morphs. */
  posedControls: number;
  /** For a cage, its patches with polynomials and its posed controls. Otherwise 0. */
  refined: number;
  inputPatches: number;
  /** The input patches or, when they are split, the most pieces that fit. */
  patches: number;
  /** Under bisection, the segments of each edge of a leaf. Otherwise 0. */
  lattice: number;
  /** Enough threads to fill the device. Beyond that, the larger passes loop over their items. */
  width: number;
  hasQuads: boolean;
  seams: number;
  /** The material groups, or 0 where there is only one. */
  groups: number;
  hasExtras: boolean;
  hasCustom: boolean;
  vertices: number;
  triangles: number;
}

const VERTEX_PASSES = /^(deform|refine|layer|extras|custom|poke|.*vertices|.*seams)$/;

/** Whether a pass of this name runs even where the plan is kept: see ../plan-inputs.ts. */
export const writesVertices = (name: string): boolean => VERTEX_PASSES.test(name);

/** Whether it writes what shared borders then change. */
export const writesIndices = (name: string): boolean => name === 'groups' || name === 'indices';

export interface Pass extends Variant {
  name: string;
  /** Its WGSL. Without one, it is downloaded on demand as the `module`, which by default has the pass's name. */
  source?: string;
  module?: string;
  /** It calls hooks, so each hook program has its own compiled copy of it. */
  hooked?: boolean;
  /** It is one of those that run again for each level of splitting. */
  eachLevel?: boolean;
  /** It runs in rounds, down the trees of bisection. */
  eachDepth?: boolean;
  /** Where the mesh has parts or layers, it runs for each of them: see part-bindings.ts. */
  each?: 'part' | 'layer';
  /** By default, it always runs. */
  when?(settings: ResolvedSettings, workload: Workload): boolean;
  threads(workload: Workload, settings: ResolvedSettings): number;
}
