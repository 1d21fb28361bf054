import type { Result } from '../types.ts';
import { emitIndices, emitLines } from './emit-indices.ts';
import { emitVertices, layOutVertices } from './emit-vertices.ts';
import type { Job } from './job.ts';
import { countGroups } from './plan.ts';
import type { Plan } from './planned.ts';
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
