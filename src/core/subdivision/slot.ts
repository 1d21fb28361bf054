import type { PreparedMesh } from '../mesh/prepare.ts';
import { factorsByPatch, kindOf } from '../mesh/quads.ts';
import type { cageFactors } from './factors.ts';

/** What both processors need for a mesh with a `subdivision`. It is empty until `installLimit` fills it. */
export const forCages = {} as { cageFactors: typeof cageFactors };

/** A `perPatch` density's factors, four for each patch. */
export function givenFactorsOf({ patches, subdivision }: PreparedMesh, given: Float32Array): Float32Array {
  const kindAt = (patch: number): number => kindOf(patches, patch);
  return subdivision ? forCages.cageFactors(subdivision, kindAt, given) : factorsByPatch(kindAt, given);
}
