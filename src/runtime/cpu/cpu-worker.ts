import { transfer, wrap, type Remote } from 'comlink';
import type { CpuRun } from '../../core/cpu/report.ts';
import { changesSince, copyRegion, revisionOf } from '../../core/heightfield/changes.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { withMaps } from '../../core/settings/maps.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { HeightMap, View } from '../../core/types.ts';
import { buffersIn, copyInSlices } from '../large/parcel.ts';
import { isLarge } from '../slices.ts';
import { Service, type Kept } from './service.ts';
import script from './worker-script.ts';

/** The CPU tessellator in a worker. Where there are no workers, as in Node, it runs on the calling thread. */
export class CpuWorker {
  private service: Remote<Service> | Service = new Service();
  private worker?: Worker;
  private readonly kept = new Map<Kept, { id: number; users: number; revision: number }>();
  private readonly used = new Map<object, Kept[]>();
  private readonly waiting = new Set<(error: Error) => void>();
  private failure?: Error;
  private restart?: Promise<void>;
  private lastId = 0;

  constructor() {
    if (typeof Worker !== 'undefined') this.start(script);
  }

  /** The worker keeps the mesh and the maps until `user` needs others, or is released. */
  async run(user: object, mesh: PreparedMesh, settings: ResolvedSettings, view: View): Promise<CpuRun> {
    const { worker } = this;
    if (worker && mesh.subdivision) await (this.restart ??= this.startOnOwnCode());
    try {
      return await this.send(user, mesh, settings, view);
    } catch (error) {
      // An application's transpiler may have left calls of its helpers in the code that the script was made of.
      if (!worker || (error as Error).name !== 'ReferenceError') throw error;
      await (this.restart ??= this.startOnOwnCode());
      return this.send(user, mesh, settings, view);
    }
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
    this.fail(new Error('The mesh was disposed.'));
    this.worker?.terminate();
  }

  private start(source: string): void {
    const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    this.worker = new Worker(url);
    URL.revokeObjectURL(url);
    this.worker.onerror = (event) => {
      if (!event.message || this.restart)
        return this.fail(
          new Error("The tessellation worker did not start. Allow blob: in the page's worker-src."),
        );
      event.preventDefault();
      this.fail(new ReferenceError(event.message));
    };
    this.service = wrap<Service>(this.worker);
  }

  /** Replaces the worker with one that is downloaded as text, which no transpiler alters, and which knows cages. */
  private async startOnOwnCode(): Promise<void> {
    const replaced = new ReferenceError('The tessellation worker is being replaced.');
    this.worker!.onerror = (event) => event.preventDefault();
    this.worker!.terminate();
    if (this.failure?.name !== 'Error') this.fail(replaced);
    const { default: source } = await import('./whole-worker.inline.ts');
    // It may have been disposed meanwhile.
    if (this.failure !== replaced) return;
    this.failure = undefined;
    this.kept.clear();
    this.used.clear();
    this.start(source);
  }

  private async send(
    user: object,
    mesh: PreparedMesh,
    settings: ResolvedSettings,
    view: View,
  ): Promise<CpuRun> {
    const copy = isLarge(mesh.patchCount) && !this.kept.has(mesh) && (await copyInSlices(mesh));
    if (this.failure) throw this.failure;
    const used: Kept[] = [];
    const idOf = (value: Kept): number => {
      if (!this.kept.has(value)) {
        this.kept.set(value, { id: ++this.lastId, users: 0, revision: revisionOf(value) });
        void this.service.keep(this.lastId, copy && value === mesh ? transfer(copy, buffersIn(copy)) : value);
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

  private fail(error: Error): void {
    this.failure = error;
    for (const reject of this.waiting) reject(this.failure);
  }
}
