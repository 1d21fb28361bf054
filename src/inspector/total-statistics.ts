import type { TessellatedMesh, TriangleBudget } from '../babylon/index.ts';
import { isShown, meshesOf } from '../babylon/mesh/lookup.ts';
import type { Stats } from '../core/types.ts';

/** A mesh of which every copy is hidden keeps its last statistics, but draws nothing. */
export const shownStatistics = (meshes: TessellatedMesh[]): Stats[] =>
  meshes.flatMap((mesh) => (isShown(mesh) && mesh.statistics) || []);

/** What all copies of a mesh draw. The library does not count the copies' lines, so each counts as the largest. */
export const drawnBy = ({
  triangles,
  lines = 0,
  instances,
}: Stats): { triangles: number; lines: number } => ({
  triangles: instances?.triangles ?? triangles,
  lines: lines * (instances?.visible ?? 1),
});

/** A shared budget counts once, and otherwise each clone has one of its own. */
function totalBudget(meshes: TessellatedMesh[]): number {
  const shared = new Set<TriangleBudget>();
  let total = 0;
  for (const mesh of meshes) {
    const { triangles, loweredByDevice } = mesh.statistics!.budget;
    if (mesh.budget && !loweredByDevice) shared.add(mesh.budget);
    else total += triangles * meshesOf(mesh).length;
  }
  return [...shared].reduce((sum, { maxTriangles }) => sum + maxTriangles, total);
}

/** The statistics of the meshes that are shown as one, with the triangles and lines of all copies. */
export function totalStatistics(given: TessellatedMesh[]): Stats | undefined {
  const meshes = given.filter((mesh) => isShown(mesh) && mesh.statistics);
  const all = shownStatistics(meshes);
  if (all.length === 0) return undefined;
  const bytesByMap = new Map(
    meshes.map(({ settings, statistics }) => [settings.displacement?.map ?? {}, statistics!.memory.mapBytes]),
  );
  const sum = (pick: (stats: Stats) => number): number =>
    all.reduce((total, stats) => total + pick(stats), 0);
  // A mesh that draws nothing has no factor range.
  const drawn = all.filter((stats) => stats.vertices > 0);
  const ranges = (drawn.length > 0 ? drawn : all).map((stats) => stats.factors);
  const timed = all.every((stats) => stats.gpuMilliseconds !== undefined);
  const splits = all.flatMap((stats) => stats.split ?? []);
  return {
    triangles: sum((stats) => drawnBy(stats).triangles),
    instances: all.some((stats) => stats.instances)
      ? {
          count: sum((stats) => stats.instances?.count ?? 0),
          visible: sum((stats) => stats.instances?.visible ?? 0),
          triangles: sum((stats) => stats.instances?.triangles ?? 0),
        }
      : undefined,
    vertices: sum((stats) => stats.vertices),
    lines: all.some((stats) => stats.lines !== undefined) ? sum((stats) => drawnBy(stats).lines) : undefined,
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
      triangles: totalBudget(meshes),
      loweredByDevice: all.some((stats) => stats.budget.loweredByDevice),
      demand: sum((stats) => stats.budget.demand),
      factorScale: Math.min(...all.map((stats) => stats.budget.factorScale)),
      growing: all.some((stats) => stats.budget.growing),
    },
    memory: {
      bufferBytes: sum((stats) => stats.memory.bufferBytes),
      mapBytes: [...bytesByMap.values()].reduce((total, bytes) => total + bytes),
      triangleCapacity: sum((stats) => stats.memory.triangleCapacity),
      vertexCapacity: sum((stats) => stats.memory.vertexCapacity),
    },
    gpuMilliseconds: timed ? sum((stats) => stats.gpuMilliseconds ?? 0) : undefined,
  };
}
