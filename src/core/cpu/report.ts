/** A run on the CPU, with all that the GPU's would report. */
import { levelScale, ONE } from '../pattern/factors.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { MAX_FACTOR } from '../setting-specs.ts';
import type { Result, Stats } from '../types.ts';
import { layOutVertices, type VertexLayout } from './emit-vertices.ts';
import type { Job } from './job.ts';
import { planPatches, type Plan } from './plan.ts';
import { emit } from './tessellate-on-cpu.ts';

export interface CpuRun {
  result: Result;
  /** Two numbers a vertex: its factor over 64, and 1 at a poked centre. */
  details: Float32Array;
  stats: Stats;
}

function detailsOf(
  plan: Plan,
  { starts, counts, total }: VertexLayout,
  { positions, indices }: Result,
): Float32Array {
  const details = new Float32Array((2 * positions.length) / 3);
  const fill = (from: number, to: number, factor: number): void => {
    for (let vertex = from; vertex < to; vertex++) details[2 * vertex] = factor / ONE / MAX_FACTOR;
  };
  for (let site = 0; site < starts.length; site += SITES_PER_PATCH) {
    const cuts = plan.cuts(site / SITES_PER_PATCH);
    fill(starts[site], starts[site + SITES_PER_PATCH] ?? total, cuts[3].factor);
    for (let k = 3; k < SITES_PER_PATCH; k++)
      fill(starts[site + k], starts[site + k] + counts[site + k], cuts[k - 3].factor);
  }
  for (let apex = total; 2 * apex < details.length; apex++)
    details.set([details[2 * indices[9 * (apex - total)]], 1], 2 * apex);
  return details;
}

function factorsOf({ cuts, dropped }: Plan): Stats['factors'] {
  const tally = { min: Infinity, max: 0, histogram: new Array<number>(7).fill(0) };
  dropped.forEach((isDropped, patch) => {
    if (isDropped) return;
    const factors = cuts(patch).map(({ factor }) => factor / ONE);
    tally.min = Math.min(tally.min, ...factors);
    tally.max = Math.max(tally.max, ...factors);
    tally.histogram[Math.ceil(Math.log2(factors[3]))]++;
  });
  return { ...tally, min: Math.min(tally.min, tally.max) };
}

export function runOnCpu(job: Job): CpuRun {
  const plan = planPatches(job);
  const layout = layOutVertices(job.mesh, plan);
  const result = emit(job, plan, layout);
  const details = detailsOf(plan, layout, result);
  const [triangles, vertices, total] = [
    result.indices.length / 3,
    result.positions.length / 3,
    job.mesh.patchCount,
  ];
  const bufferBytes = Object.values(result).reduce(
    (sum: number, values) => sum + (values.byteLength ?? 0),
    details.byteLength,
  );
  const stats: Stats = {
    triangles,
    vertices,
    groupSizes: result.groupSizes ?? [triangles],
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
