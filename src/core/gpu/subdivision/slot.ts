import type { PreparedMesh } from '../../mesh/prepare.ts';
import { factorsByPatch, kindOf } from '../../mesh/quads.ts';
import type { cageFactors } from '../../subdivision/factors.ts';

/** What a mesh with a `subdivision` needs on the GPU. It is empty until core/catmull-clark.ts fills it. */
export const cageSupport = {} as { modules: Record<string, string>; cageFactors: typeof cageFactors };

/** The WGSL that takes the place of shared modules for this mesh. */
export const modulesFor = ({ subdivision }: PreparedMesh): Record<string, string> | undefined =>
  subdivision && cageSupport.modules;

export function givenFactorsOf({ patches, subdivision }: PreparedMesh, given: Float32Array): Float32Array {
  const kindAt = (patch: number): number => kindOf(patches, patch);
  return subdivision ? cageSupport.cageFactors(subdivision, kindAt, given) : factorsByPatch(kindAt, given);
}
