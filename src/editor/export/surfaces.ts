import type { TessellatedMesh } from '../../babylon/index.ts';
import type { Result } from '../../core/types.ts';
import { tessellateOnly } from '../scene/tessellate-only.ts';

const POLL_MILLISECONDS = 4;
/** More than any device holds, so that only its own limit binds. */
const NO_BUDGET = 2 ** 30;
/** Budgets this close together give the same factors. */
const CLOSE_ENOUGH = 1.01;

/** Tessellates until the surface and its statistics are final. */
export async function settle(mesh: TessellatedMesh, signal: AbortSignal): Promise<void> {
  while (!mesh.isSettled) {
    tessellateOnly(mesh.getScene());
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    signal.throwIfAborted();
  }
}

/** Finds the budget under which the whole mesh is cut as finely as its visible part was. False if there is none. */
async function matchBudget(mesh: TessellatedMesh, wanted: number, signal: AbortSignal): Promise<boolean> {
  const scaleAt = async (maxTriangles: number): Promise<number> => {
    mesh.update({ maxTriangles });
    await settle(mesh, signal);
    return mesh.statistics!.budget.factorScale;
  };
  if (wanted === 1) return (await scaleAt(NO_BUDGET)) === 1;

  let [low, high] = [mesh.statistics!.budget.triangles, Infinity];
  for (let budget = low; high > CLOSE_ENOUGH * low; budget = Math.ceil(Math.min(2 * low, (low + high) / 2))) {
    const scale = await scaleAt(budget);
    if (scale === wanted) return true;
    if (scale > wanted) high = budget;
    else if (mesh.statistics!.budget.loweredByDevice) return false;
    else low = budget;
  }
  await scaleAt(high);
  return true;
}

/**
 * Reads a settled mesh as it is on screen, but with nothing culled, and leaves its settings as they were.
 * `coarsened` says that the device could not hold all of it at that density.
 */
export async function readUnculled(
  mesh: TessellatedMesh,
  { trueNormals, signal }: { trueNormals: boolean; signal: AbortSignal },
): Promise<{ surface: Result; coarsened: boolean }> {
  const { trail, statistics } = mesh;
  const { cull, maxTriangles, displacement, stamp } = mesh.settings;
  try {
    // A trail would set the stamp's normals back, for a shading that no file carries.
    mesh.trail = undefined;
    await settle(mesh, signal);
    mesh.update({
      cull: 'none',
      displacement: displacement && trueNormals ? { ...displacement, normals: 'displaced' } : displacement,
      stamp: stamp && { ...stamp, normals: 'displaced' },
    });
    const { patches, budget } = statistics!;
    const coarsened = patches.culled > 0 && !(await matchBudget(mesh, budget.factorScale, signal));
    await settle(mesh, signal);
    return { surface: await mesh.read(), coarsened };
  } finally {
    mesh.trail = trail;
    mesh.update({ cull, maxTriangles, displacement, stamp });
  }
}
