import type { refine } from '../subdivision/refine.ts';
import type { hullOf, limitCorners } from './limit.ts';

/** What a mesh with a `subdivision` needs on the CPU. It is empty until core/catmull-clark.ts, or a worker, fills it. */
export const limit = {} as {
  limitCorners: typeof limitCorners;
  hullOf: typeof hullOf;
  refine: typeof refine;
};
