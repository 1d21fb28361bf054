import type { Stats } from '../core/types.ts';

/** The statistics of several meshes as one. Each mesh has its own budget, and they add up. */
export function totalStatistics(all: Stats[]): Stats | undefined {
  if (all.length <= 1) return all[0];
  const sum = (pick: (stats: Stats) => number): number =>
    all.reduce((total, stats) => total + pick(stats), 0);
  // A mesh that draws nothing has no factor range.
  const drawn = all.filter((stats) => stats.vertices > 0);
  const ranges = (drawn.length > 0 ? drawn : all).map((stats) => stats.factors);
  const timed = all.every((stats) => stats.gpuMilliseconds !== undefined);
  const splits = all.flatMap((stats) => stats.split ?? []);
  return {
    triangles: sum((stats) => stats.triangles),
    vertices: sum((stats) => stats.vertices),
    lines: all.some((stats) => stats.lines !== undefined) ? sum((stats) => stats.lines ?? 0) : undefined,
    split:
      splits.length > 0
        ? {
            inputPatches: sum((stats) => stats.split?.inputPatches ?? stats.patches.total),
            exhausted: splits.some((split) => split.exhausted),
          }
        : undefined,
    groupSizes: all.flatMap((stats) => stats.groupSizes),
    patches: {
      total: sum((stats) => stats.patches.total),
      visible: sum((stats) => stats.patches.visible),
      culled: sum((stats) => stats.patches.culled),
    },
    factors: {
      min: Math.min(...ranges.map((range) => range.min)),
      max: Math.max(...ranges.map((range) => range.max)),
      histogram: all[0].factors.histogram.map((_, bin) => sum((stats) => stats.factors.histogram[bin])),
    },
    budget: {
      triangles: sum((stats) => stats.budget.triangles),
      loweredByDevice: all.some((stats) => stats.budget.loweredByDevice),
      demand: sum((stats) => stats.budget.demand),
      factorScale: Math.min(...all.map((stats) => stats.budget.factorScale)),
      growing: all.some((stats) => stats.budget.growing),
    },
    memory: {
      bufferBytes: sum((stats) => stats.memory.bufferBytes),
      mapBytes: sum((stats) => stats.memory.mapBytes),
      triangleCapacity: sum((stats) => stats.memory.triangleCapacity),
      vertexCapacity: sum((stats) => stats.memory.vertexCapacity),
    },
    gpuMilliseconds: timed ? sum((stats) => stats.gpuMilliseconds ?? 0) : undefined,
  };
}
