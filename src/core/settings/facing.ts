/** What `coarsenBack` needs on both processors. cpu/facing.ts says how it works. */
import type { PreparedMesh } from '../mesh/prepare.ts';
import { length, subtract } from '../vector.ts';
import { partsOf } from './groups.ts';
import { offsetRange } from './padding.ts';
import { hasGeneralDisplacement, type ResolvedSettings } from './resolve.ts';

/** The share of its factors that a patch keeps once all its relief is hidden. It still has to cast its shadow. */
export const HIDDEN_SHARE = 0.25;
/** The sine of the least angle over which factors fall, so that they do so gradually on a smooth mesh too. */
export const LEAST_HORIZON = 0.25;

/** A flat side curves out of sight no later than the mesh as a whole does. */
export const leastCurvature = ({ bounds }: PreparedMesh): number =>
  2 / (length(subtract(bounds.max, bounds.min)) || 1);

/** From the lowest point to the highest. The maps move a point by at most `mapReach`, and all else by `otherReach`. */
export function reliefOf(settings: ResolvedSettings, mapReach: number, otherReach: number): number {
  const parts = partsOf(settings);
  const offsets = parts.flatMap(offsetRange);
  const [least, most] = [Math.min(...offsets), Math.max(...offsets)];
  const isAlongNormals = !parts.some((displacement) => hasGeneralDisplacement({ ...settings, displacement }));
  return Math.max((isAlongNormals ? most - least : 2 * mapReach) + 2 * otherReach, 1e-18);
}
