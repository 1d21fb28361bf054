/** The plan and the indices are made here, and threads evaluate the vertices. */
import { emitIndices } from '../../core/cpu/emit-indices.ts';
import { finishVertices, firstVertexOf, layOutVertices, seamsOf } from '../../core/cpu/emit-vertices.ts';
import { countGroups, planPatches } from '../../core/cpu/plan.ts';
import { createVertices } from '../../core/cpu/vertex-writer.ts';
import { pokeFactor } from '../../core/settings/resolve.ts';
import { placeVertices, type PlannedMesh } from './planned-mesh.ts';
import type { Tasks } from './tasks.ts';

export function planByPattern(tasks: Tasks): PlannedMesh {
  const { job } = tasks;
  const plan = planPatches(job);
  const [layout, { cuts, ...sent }] = [layOutVertices(plan), plan];
  tasks.input.planned = { plan: sent, layout };
  tasks.cuts = cuts;
  return {
    demand:
      Math.max(plan.demand, plan.exhausted ? job.settings.maxTriangles + 1 : 0) / pokeFactor(job.settings),
    async make(pool, onProgress) {
      const ranges = await pool.share(tasks, plan.patches.count, plan.triangles, !plan.factors);
      const vertices = createVertices(job, layout.total);
      await pool.each(
        ranges.length,
        async (hands, share) =>
          placeVertices(
            vertices,
            await hands.vertices(ranges[share]),
            firstVertexOf(layout, ranges[share][0]),
          ),
        onProgress,
      );
      finishVertices(job, seamsOf(plan.patches, layout), vertices);
      const groupSizes = job.mesh.groupStarts && countGroups(job.mesh.groupStarts, plan);
      const result = { ...vertices, groupSizes, indices: emitIndices(plan, layout) };
      return { result, level: plan.level || Number(plan.exhausted) };
    },
  };
}
