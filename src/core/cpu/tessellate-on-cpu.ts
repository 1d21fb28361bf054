import { prepareFor } from '../mesh/prepare-for.ts';
import { countPatches } from '../mesh/validate.ts';
import { resolveForCpu, withFreshMaps } from '../settings/resolve.ts';
import { prepareCage } from '../subdivision/prepare-cage.ts';
import type { MeshData, Result, Settings, View } from '../types.ts';
import { emit } from './emit.ts';
import { installLimit } from './install-limit.ts';
import { createJob } from './job.ts';
import { planPatches } from './plan.ts';

/** The surface that the GPU makes, with vertices and triangles in the same order. */
export function tessellateOnCpu(mesh: MeshData, settings: Settings, view?: View): Result {
  // It cannot wait for a download, so it brings the code for cages along.
  installLimit();
  const resolved = resolveForCpu(withFreshMaps(settings), countPatches(mesh));
  const job = createJob(prepareFor(mesh, resolved, prepareCage), resolved, view);
  return emit(job, planPatches(job));
}
