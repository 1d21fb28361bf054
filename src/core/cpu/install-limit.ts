import { cageFactors } from '../subdivision/factors.ts';
import { refine } from '../subdivision/refine.ts';
import { forCages } from '../subdivision/slot.ts';
import { limit } from './limit-slot.ts';
import { hullOf, limitCorners } from './limit.ts';

export function installLimit(): void {
  Object.assign(limit, { limitCorners, hullOf, refine });
  forCages.cageFactors = cageFactors;
}
