/** Tessellates on the CPU, and gathers the same statistics as the GPU. */
import { levelScale, ONE } from '../pattern/factors.ts';
import { splits } from '../settings/resolve.ts';
import type { Result, Stats } from '../types.ts';
import { layOutVertices } from './emit-vertices.ts';
import type { Job } from './job.ts';
import { planPatches, type Plan } from './plan.ts';
import { emit } from './tessellate-on-cpu.ts';

export interface CpuRun {
  result: Result;
  /** Two numbers a vertex: its factor over 64, and 1 at a poked centre or the end of a line. */
  details: Float32Array;
  stats: Stats;
}

function factorsOf({ cuts, dropped }: Plan): Stats['factors'] {
  const counters = { min: Infinity, max: 0, histogram: new Array<number>(7).fill(0) };
  dropped.forEach((isDropped, patch) => {
    if (isDropped) return;
    const factors = cuts(patch).map(({ factor }) => factor / ONE);
    counters.min = Math.min(counters.min, ...factors);
    counters.max = Math.max(counters.max, ...factors);
    counters.histogram[Math.ceil(Math.log2(factors[3]))]++;
  });
  return { ...counters, min: Math.min(counters.min, counters.max) };
}

export function runOnCpu(job: Job): CpuRun {
  const plan = planPatches(job);
  const { poke, isolines } = job.settings;
  const layout = layOutVertices(plan);
  const vertices = layout.total + (poke ? plan.triangles : 0);
  const details = new Float32Array(2 * vertices);
  const result = emit(job, plan, layout, details);
  for (let apex = layout.total; apex < vertices; apex++)
    details.set([details[2 * result.indices[9 * (apex - layout.total)]], 1], 2 * apex);
  const [triangles, total] = [result.indices.length / 3, plan.patches.count];
  const bufferBytes = Object.values(result).reduce(
    (sum: number, values) => sum + (values.byteLength ?? 0),
    details.byteLength,
  );
  const stats: Stats = {
    triangles,
    vertices,
    ...(isolines && { lines: plan.triangles }),
    ...(splits(job.settings) && { split: { inputPatches: job.mesh.patchCount, exhausted: plan.exhausted } }),
    groupSizes: result.groupSizes ?? [isolines ? plan.triangles : triangles],
    patches: { total, visible: total - plan.culled, culled: plan.culled },
    factors: factorsOf(plan),
    budget: {
      triangles: job.settings.maxTriangles,
      loweredByDevice: false,
      demand: plan.demand,
      factorScale: levelScale(plan.level),
      growing: false,
    },
    memory: { bufferBytes, mapBytes: 0, triangleCapacity: triangles, vertexCapacity: vertices },
  };
  return { result, details, stats };
}
