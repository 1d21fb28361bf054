/** Tessellates on the CPU, and gathers the same statistics as the GPU. */
import type { PreparedMesh } from '../mesh/prepare.ts';
import { levelScale, ONE } from '../pattern/factors.ts';
import { splits } from '../settings/resolve.ts';
import type { Result, Stats } from '../types.ts';
import { outlineOf, type Outline } from './borders/outline.ts';
import { layOutVertices } from './emit-vertices.ts';
import type { Job } from './job.ts';
import { planPatches } from './plan.ts';
import type { Plan } from './planned.ts';
import { emit } from './emit.ts';

export interface CpuRun {
  result: Result;
  /** Two numbers a vertex: its factor over 64, and 1 at a poked centre or the end of a line. */
  details: Float32Array;
  stats: Stats;
  /** For shared borders. Absent under poke and isolines. */
  outline?: Outline;
  /** The mesh that it was made from, which the scheduler adds. */
  mesh?: PreparedMesh;
  /** Where it is stitched to its neighbours, the run as it was before. */
  unjoined?: CpuRun;
}

function factorsOf({ cuts, dropped }: Plan): Stats['factors'] {
  const counters = { min: Infinity, max: 0, histogram: new Array<number>(7).fill(0) };
  for (let patch = 0; patch < dropped.length; patch++) {
    if (dropped[patch]) continue;
    const own = cuts(patch);
    for (const { factor } of own) {
      counters.min = Math.min(counters.min, factor / ONE);
      counters.max = Math.max(counters.max, factor / ONE);
    }
    counters.histogram[Math.ceil(Math.log2(own[3].factor / ONE))]++;
  }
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
    ...(job.mesh.subdivision && { cage: job.mesh.subdivision.stats }),
    ...(splits(job.settings) && { split: { inputPatches: job.mesh.patchCount, exhausted: plan.exhausted } }),
    groupSizes: result.groupSizes ?? [isolines ? plan.triangles : triangles],
    patches: { total, visible: total - plan.culled, culled: plan.culled },
    factors: factorsOf(plan),
    budget: {
      triangles: job.settings.maxTriangles,
      loweredByDevice: false,
      demand: plan.demand,
      factorScale: levelScale(plan.level, plan.bisected !== undefined),
      growing: false,
    },
    memory: { bufferBytes, mapBytes: 0, triangleCapacity: triangles, vertexCapacity: vertices },
  };
  const outline = poke || isolines ? undefined : outlineOf(job, plan, layout, result.indices);
  return { result, details, stats, outline };
}
