/** What the worker does. Meshes and maps are large, so they cross to it once, and are then named by number. */
import { transfer } from 'comlink';
import { createJob } from '../../core/cpu/job.ts';
import { runOnCpu, type CpuRun } from '../../core/cpu/report.ts';
import { noteChange, pasteRegion } from '../../core/heightfield/changes.ts';
import { updateRange } from '../../core/heightfield/range.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { withMaps } from '../../core/settings/maps.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { HeightMap, Region, View } from '../../core/types.ts';

/** What the worker keeps between runs. */
export type Kept = PreparedMesh | HeightMap;

export class Service {
  private readonly kept = new Map<number, Kept>();

  keep(id: number, value: Kept): void {
    this.kept.set(id, value);
  }

  /** Takes an edit of a map that it keeps. */
  edit(id: number, region: Region, values: Float32Array): void {
    const map = this.kept.get(id) as HeightMap;
    pasteRegion(map, region, values);
    updateRange(map, [region]);
    noteChange(map, region);
  }

  forget(id: number): void {
    this.kept.delete(id);
  }

  /** In `settings`, each map is its number. */
  run(mesh: number, settings: ResolvedSettings, view: View): CpuRun {
    const { kept } = this;
    const run = runOnCpu(
      createJob(
        kept.get(mesh) as PreparedMesh,
        withMaps(settings, (id) => kept.get(id)),
        view,
      ),
    );
    const arrays = [run.details, ...Object.values(run.result)].filter(ArrayBuffer.isView);
    return transfer(
      run,
      arrays.map(({ buffer }) => buffer as ArrayBuffer),
    );
  }
}
