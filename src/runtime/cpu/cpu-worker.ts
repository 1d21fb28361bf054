import { wrap, type Remote } from 'comlink';
import type { CpuRun } from '../../core/cpu/report.ts';
import { changesSince, copyRegion, revisionOf } from '../../core/heightfield/changes.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { withMaps } from '../../core/settings/maps.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { HeightMap, View } from '../../core/types.ts';
import { Service, type Kept } from './service.ts';
import source from './worker.inline.ts';

/** The CPU tessellator in a worker. Where there are no workers, as in Node, it runs on the calling thread. */
export class CpuWorker {
  private readonly service: Remote<Service> | Service = new Service();
  private readonly worker?: Worker;
  private readonly kept = new Map<Kept, { id: number; users: number; revision: number }>();
  private readonly used = new Map<object, Kept[]>();
  private readonly waiting = new Set<(error: Error) => void>();
  private failure?: Error;
  private lastId = 0;

  constructor() {
    if (typeof Worker === 'undefined') return;
    const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    this.worker = new Worker(url);
    URL.revokeObjectURL(url);
    this.worker.onerror = () =>
      this.fail("The tessellation worker did not start. Allow blob: in the page's worker-src.");
    this.service = wrap<Service>(this.worker);
  }

  /** The worker keeps the mesh and the maps until `user` needs others, or is released. */
  run(user: object, mesh: PreparedMesh, settings: ResolvedSettings, view: View): Promise<CpuRun> {
    if (this.failure) return Promise.reject(this.failure);
    const used: Kept[] = [];
    const idOf = (value: Kept): number => {
      if (!this.kept.has(value)) {
        this.kept.set(value, { id: ++this.lastId, users: 0, revision: revisionOf(value) });
        void this.service.keep(this.lastId, value);
      }
      used.push(value);
      const entry = this.kept.get(value)!;
      entry.users++;
      // Without a worker, the service has the map itself and no copy.
      for (const region of this.worker ? changesSince(value as HeightMap, entry.revision) : [])
        void this.service.edit(entry.id, region, copyRegion(value as HeightMap, region));
      entry.revision = revisionOf(value);
      return entry.id;
    };
    const run = (async () => this.service.run(idOf(mesh), withMaps(settings, idOf), view))();
    this.release(user);
    this.used.set(user, used);
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void run.then(resolve, reject).finally(() => this.waiting.delete(reject));
    });
  }

  release(user: object): void {
    for (const value of this.used.get(user) ?? []) {
      const entry = this.kept.get(value)!;
      if (--entry.users > 0) continue;
      this.kept.delete(value);
      void this.service.forget(entry.id);
    }
    this.used.delete(user);
  }

  dispose(): void {
    this.fail('The mesh was disposed.');
    this.worker?.terminate();
  }

  private fail(message: string): void {
    this.failure = new Error(message);
    for (const reject of this.waiting) reject(this.failure);
  }
}
