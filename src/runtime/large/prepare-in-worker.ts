/** Prepares a large mesh while the page goes on drawing. A page downloads this only when it has one. */
import { bisectionOf } from '../../core/bisection/choice.ts';
import { keptRoots } from '../../core/bisection/roots.ts';
import { warnOnce } from '../../core/checks.ts';
import { rulesOf } from '../../core/mesh/prepare-for.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { MeshData } from '../../core/types.ts';
import { nextTask } from '../slices.ts';
import { buffersIn, copyInSlices } from './parcel.ts';
import script, { type Delivery, type Order } from './prepare.inline.ts';

function send(order: Order): Promise<Delivery> {
  const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  let worker: Worker | undefined;
  return new Promise<Delivery>((resolve, reject) => {
    worker = new Worker(url);
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = worker.onmessageerror = (event: Event) => reject(event.preventDefault());
    worker.postMessage(order, buffersIn(order));
  }).finally(() => {
    worker?.terminate();
    URL.revokeObjectURL(url);
  });
}

/** All that the roots depend on, unless that includes the map's values, as it does under a tolerance. */
function settingsForRoots(settings: ResolvedSettings, patchCount: number): ResolvedSettings | undefined {
  const { density, displacement, partitioning, maxFactor, maxTriangles, poke } = settings;
  if (!bisectionOf(settings, patchCount) || density.mode === 'tolerance') return undefined;
  const { map, mapping, tiling, rotation } = displacement ?? {};
  const layout = map && { map: { width: map.width, height: map.height }, mapping, tiling, rotation };
  return { density, displacement: layout, partitioning, maxFactor, maxTriangles, poke } as ResolvedSettings;
}

// Each takes several times its mesh's memory, so a model's meshes go one after another.
let last = Promise.resolve();

/**
 * Gives nothing where the calling thread must do it after all, which then also throws what is wrong with the mesh.
 * `withRoots` is for the GPU, whose scheduler would otherwise find the roots of bisection in a frame.
 */
export function prepareInWorker(
  data: MeshData,
  settings: ResolvedSettings,
  withRoots: boolean,
): Promise<PreparedMesh | undefined> {
  const prepare = async (): Promise<PreparedMesh | undefined> => {
    try {
      const forRoots = withRoots ? settingsForRoots(settings, data.indices!.length / 3) : undefined;
      const { mesh, roots, warnings } = await send({
        data: await copyInSlices(data),
        rules: rulesOf(settings),
        forRoots,
      });
      if (roots) keptRoots.set(mesh!, roots);
      for (const warning of mesh ? warnings : []) warnOnce(warning.replace(/^babylon-tessellation: /, ''));
      // Receiving the mesh has taken this task's time.
      await nextTask();
      return mesh;
    } catch {
      warnOnce(
        'Large meshes hold up the page, since no worker could prepare them. Allow blob: in its worker-src.',
      );
      return undefined;
    }
  };
  const prepared = last.then(prepare);
  last = prepared.then(() => {});
  return prepared;
}
