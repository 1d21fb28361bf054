import type { TessellatedMesh } from '../../babylon/index.ts';
import type { MeshData, Result, Settings, Stats } from '../../core/types.ts';
import { boundsOf } from '../../core/mesh/weld.ts';
import { length, subtract } from '../../core/vector.ts';
import { settingsFor, type BakeSettings } from '../../io/bake/settings.ts';
import { withTrueNormals } from '../../io/project/export-settings.ts';
import { tessellateOnly } from '../scene/tessellate-only.ts';

const POLL_MILLISECONDS = 4;
/** More than any device holds, so that only its own limit binds. */
const NO_BUDGET = 2 ** 30;
/** Budgets this close together give the same factors. */
const CLOSE_ENOUGH = 1.01;
/** Nothing says how fine a hook's or a trail's detail is, so edges are this share of the mesh's diagonal. */
const HOOK_EDGE = 1 / 400;

/** Tessellates until the surface and its statistics are final. */
export async function settle(mesh: TessellatedMesh, signal: AbortSignal): Promise<void> {
  while (!mesh.isSettled) {
    tessellateOnly(mesh.getScene());
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    signal.throwIfAborted();
  }
}

/** The budget under which the whole mesh is cut as finely as its visible part is. Absent if the device has none. */
async function matchingBudget(
  mesh: TessellatedMesh,
  changes: Partial<Settings>,
  signal: AbortSignal,
): Promise<number | undefined> {
  const budgetAt = async (maxTriangles: number): Promise<Stats['budget']> => {
    signal.throwIfAborted();
    return (await mesh.runWith({ ...changes, maxTriangles }).statistics()).budget;
  };
  const { factorScale: wanted, triangles } = mesh.statistics!.budget;
  if (wanted === 1) return (await budgetAt(NO_BUDGET)).factorScale === 1 ? NO_BUDGET : undefined;

  let [low, high] = [triangles, Infinity];
  for (let budget = low; high > CLOSE_ENOUGH * low; budget = Math.ceil(Math.min(2 * low, (low + high) / 2))) {
    const { factorScale, loweredByDevice } = await budgetAt(budget);
    if (factorScale === wanted) return budget;
    if (factorScale > wanted) high = budget;
    else if (loweredByDevice) return undefined;
    else low = budget;
  }
  return high;
}

/**
 * Tessellates a settled mesh as it is on screen, but with nothing culled, in runs that leave the mesh alone.
 * `coarsened` says that the device could not hold all of it at that density.
 */
export async function readUnculled(
  mesh: TessellatedMesh,
  { trueNormals, signal }: { trueNormals: boolean; signal: AbortSignal },
): Promise<{ surface: Result; coarsened: boolean }> {
  const { stamp } = mesh.settings;
  const changes: Partial<Settings> = {
    cull: 'none',
    ...(trueNormals && withTrueNormals(mesh.settings)),
    // A trail may shade its own tracks, but no file carries that.
    stamp: stamp && { ...stamp, normals: 'displaced' },
  };
  const { patches, budget } = mesh.statistics!;
  const maxTriangles = patches.culled > 0 ? await matchingBudget(mesh, changes, signal) : budget.triangles;
  const surface = await mesh.runWith({ ...changes, maxTriangles: maxTriangles ?? NO_BUDGET }).read();
  signal.throwIfAborted();
  return { surface, coarsened: maxTriangles === undefined };
}

/** A run in the scene with a bake's density. `coarsened` says that the budget was too small for that. */
export async function readWithoutCamera(
  mesh: TessellatedMesh,
  input: MeshData,
  given: BakeSettings,
  { trueNormals, signal }: { trueNormals: boolean; signal: AbortSignal },
): Promise<{ surface: Result; coarsened: boolean }> {
  const { hooks, stamp } = mesh.settings;
  const { min, max } = boundsOf(input.positions, input.indices as Uint32Array);
  const density =
    given.density ??
    (hooks?.program.displaces || stamp
      ? { mode: 'length', length: HOOK_EDGE * length(subtract(max, min)) }
      : settingsFor(input, given, 1).density);
  const run = mesh.runWith({
    ...(trueNormals && withTrueNormals(mesh.settings)),
    stamp: stamp && { ...stamp, normals: 'displaced' },
    cull: 'none',
    density,
    partitioning: given.partitioning,
    maxFactor: undefined,
    restDensity: undefined,
    maxTriangles: given.maxTriangles,
  });
  const { budget, split } = await run.statistics();
  signal.throwIfAborted();
  const surface = await run.read();
  signal.throwIfAborted();
  return { surface, coarsened: budget.factorScale < 1 || Boolean(split?.exhausted) };
}
