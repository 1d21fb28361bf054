import { bisectionOf } from '../../core/bisection/choice.ts';
import { rootsOf } from '../../core/bisection/roots.ts';
import { installLimit } from '../../core/cpu/install-limit.ts';
import { prepareFor } from '../../core/mesh/prepare-for.ts';
import { countPatches } from '../../core/mesh/validate.ts';
import { needsCamera, resolveForCpu, withFreshMaps } from '../../core/settings/resolve.ts';
import { prepareCage } from '../../core/subdivision/prepare-cage.ts';
import type { MeshData, Settings, View } from '../../core/types.ts';
import { planByBisection } from './by-bisection.ts';
import { planByPattern } from './by-pattern.ts';
import type { PlannedMesh } from './planned-mesh.ts';
import { MOST_ROOTS } from './split-table.ts';
import { Tasks } from './tasks.ts';

/** Plans the mesh that `tessellateOnCpu` gives, before it is poked. It does little of the work. */
export function planMesh(data: MeshData, given: Settings, view?: View): PlannedMesh {
  installLimit();
  const settings = resolveForCpu(withFreshMaps(given), countPatches(data));
  const mesh = prepareFor(data, settings, prepareCage);
  // Without a camera nothing morphs and nothing is culled, so a leaf needs no more than its corners.
  const isPlain = bisectionOf(settings, mesh.patchCount)?.morphRanks === 1 && !needsCamera(settings);
  // Cutting thin patches adds far fewer roots than this leaves room for.
  const roots = isPlain && mesh.patchCount < 0.9 * MOST_ROOTS ? rootsOf(mesh, settings) : undefined;
  const tasks = new Tasks({ mesh, settings, view, roots });
  return roots ? planByBisection(tasks, roots) : planByPattern(tasks);
}
