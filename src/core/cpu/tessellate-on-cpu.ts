import { prepareMesh } from '../mesh/prepare.ts';
import { countPatches } from '../mesh/validate.ts';
import { resolveForCpu, withFreshMaps } from '../settings/resolve.ts';
import type { MeshData, Result, Settings, View } from '../types.ts';
import { emitIndices, emitLines } from './emit-indices.ts';
import { emitVertices, layOutVertices } from './emit-vertices.ts';
import { createJob, type Job } from './job.ts';
import { countGroups, planPatches, type Plan } from './plan.ts';
import { poke } from './poke.ts';

export function emit(job: Job, plan: Plan, layout = layOutVertices(plan), details?: Float32Array): Result {
  const { mesh, settings } = job;
  const result = {
    ...emitVertices(job, plan, layout, details),
    ...(mesh.groupStarts && { groupSizes: countGroups(mesh.groupStarts, plan) }),
    ...(settings.isolines
      ? { indices: new Uint32Array(0), lines: emitLines(plan, layout) }
      : { indices: emitIndices(plan, layout) }),
  };
  return settings.poke ? poke(result, settings.poke.length) : result;
}

/** The surface that the GPU makes, with vertices and triangles in the same order. */
export function tessellateOnCpu(mesh: MeshData, settings: Settings, view?: View): Result {
  const resolved = resolveForCpu(withFreshMaps(settings), countPatches(mesh));
  const job = createJob(prepareMesh(mesh), resolved, view);
  return emit(job, planPatches(job));
}
