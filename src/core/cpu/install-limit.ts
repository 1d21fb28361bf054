import { cageFactors } from '../subdivision/factors.ts';
import { refine } from '../subdivision/refine.ts';
import { limit } from './limit-slot.ts';
import { hullOf, limitCorners } from './limit.ts';

export const installLimit = (): unknown =>
  Object.assign(limit, { limitCorners, hullOf, refine, cageFactors });
