import type { CpuRun } from '../../core/cpu/report.ts';
import { prepareFor } from '../../core/mesh/prepare-for.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { countPatches } from '../../core/mesh/validate.ts';
import { checkBudget, resolveForCpu, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { plainView, type MeshView } from '../../core/settings/view.ts';
import type { MeshData, Result, Settings, Stats } from '../../core/types.ts';
import { identity } from '../../core/vector.ts';
import { nextTask } from '../slices.ts';
import { Stitchers } from '../stitchers.ts';
import { reportOf, type Scheduler, type Surface } from '../surface.ts';
import { CpuWorker } from './cpu-worker.ts';

/** How long the camera must rest before a surface follows it. */
const REST_MILLISECONDS = 150;
/** How old a surface may get under a camera that never rests. */
const OLDEST_MILLISECONDS = 1000;
/** How long an upload waits for a frame. A page that draws on demand may itself be waiting for the statistics. */
const FRAMELESS_MILLISECONDS = 500;

interface Progress {
  busy: boolean;
  /** A result has arrived since the last frame. */
  unseen: boolean;
  /** Shows a result that waits: for its neighbours to be able to follow it, or for its upload. */
  show?: () => void;
  camera: unknown;
  cameraMovedAt: number;
  currentAt: number;
}

/** Tessellates in one worker. Each surface has one run at a time, and keeps its last result until the next arrives. */
export class CpuScheduler implements Scheduler {
  readonly isImmediate = false;
  private readonly worker = new CpuWorker();
  private readonly stitchers = new Stitchers((borders) => borders.stitchOnCpu());
  private readonly progress = new Map<Surface, Progress>();
  /** Each mesh's own triangles, which a new surface draws until its first run ends. */
  private readonly firstRuns = new WeakMap<PreparedMesh, CpuRun>();

  /** A run is shown once the steps of `uploadAhead` are taken, one in each frame. Those that are yet to be stitched have none. */
  constructor(
    private readonly onError: (message: string) => void,
    private readonly uploadAhead: (run: CpuRun) => Iterator<void>,
  ) {}

  check(data: MeshData, settings: Settings, prepared?: PreparedMesh): ResolvedSettings {
    return resolveForCpu(settings, countPatches(data, prepared));
  }

  prepare(data: MeshData, settings: Settings, prepared?: PreparedMesh): ReturnType<Scheduler['prepare']> {
    const resolved = this.check(data, settings, prepared);
    const mesh = prepared ?? prepareFor(data, resolved);
    checkBudget(resolved, mesh.patchCount);
    return { mesh, resolved };
  }

  resolve(mesh: PreparedMesh, settings: Settings): ResolvedSettings {
    return resolveForCpu(settings, mesh);
  }

  async warmUp(mesh: PreparedMesh, settings: ResolvedSettings): Promise<void> {
    const uncut: ResolvedSettings = {
      ...settings,
      density: { mode: 'none' },
      partitioning: 'integer',
      cull: 'none',
    };
    const run = await this.runAlone(mesh, uncut, { world: identity });
    for (const steps = this.uploadAhead(run); !steps.next().done;) await nextTask();
    this.firstRuns.set(mesh, run);
  }

  run(surfaces: Surface[]): void {
    const now = performance.now();
    for (const surface of surfaces) (this.progress.get(surface) ?? this.add(surface)).show?.();
    this.stitchers.follow(surfaces);
    for (const surface of surfaces) {
      const progress = this.progress.get(surface)!;
      progress.unseen = false;
      if (progress.camera !== surface.view.camera) progress.cameraMovedAt = now;
      progress.camera = surface.view.camera;
      if (progress.busy || progress.show || surface.change === 'none') progress.currentAt = now;
      else if (
        surface.change === 'more' ||
        now - progress.cameraMovedAt >= REST_MILLISECONDS ||
        now - progress.currentAt >= OLDEST_MILLISECONDS
      )
        void this.start(surface, progress);
    }
  }

  isSettled(surface: Surface): boolean {
    const progress = this.progress.get(surface);
    const isIdle = progress !== undefined && !progress.busy && !progress.show && !progress.unseen;
    return surface.change === 'none' && isIdle && this.stitchers.isSettled(surface);
  }

  async read({ output }: Surface): Promise<Result> {
    return structuredClone((output as CpuRun).result);
  }

  async runOnce(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView): Promise<Result> {
    return (await this.runAlone(mesh, settings, view)).result;
  }

  async countOnce(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView): Promise<Stats> {
    return (await this.runAlone(mesh, settings, view)).stats;
  }

  release(surface: Surface): void {
    this.progress.delete(surface);
    this.worker.release(surface);
  }

  dispose(): void {
    this.progress.clear();
    this.worker.dispose();
  }

  private add(surface: Surface): Progress {
    const progress = { busy: false, unseen: false, camera: undefined, cameraMovedAt: 0, currentAt: 0 };
    this.progress.set(surface, progress);
    const first = this.firstRuns.get(surface.mesh);
    surface.output = first;
    surface.report = first && reportOf(first.stats, { ...surface.settings });
    return progress;
  }

  private async start(surface: Surface, progress: Progress): Promise<void> {
    const { mesh, settings, view } = surface;
    surface.change = 'none';
    progress.busy = true;
    progress.currentAt = performance.now();
    const maxTriangles = surface.ownTriangles;
    const isAlive = (): boolean => this.progress.get(surface) === progress;
    const run = await this.worker
      .run(surface, mesh, { ...settings, maxTriangles }, plainView(view))
      .catch((error: Error) => void (isAlive() && this.onError(error.message)));
    progress.busy = false;
    // It may have been released while its mesh was still on the way to the worker.
    if (!this.progress.has(surface)) this.worker.release(surface);
    if (!run || !isAlive()) return;
    progress.unseen = true;
    const steps = surface.joint ? undefined : this.uploadAhead(run);
    let timer: ReturnType<typeof setTimeout>;
    const finish = (): void => {
      while (isAlive() && progress.show) progress.show();
    };
    progress.show = () => {
      clearTimeout(timer);
      if (steps?.next().done === false) {
        timer = setTimeout(finish, FRAMELESS_MILLISECONDS);
        return;
      }
      progress.show = undefined;
      surface.output = Object.assign(run, { mesh });
      surface.take(reportOf(run.stats, settings));
    };
    if (!surface.joint) progress.show();
  }

  runAlone(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView): Promise<CpuRun> {
    const user = {};
    return this.worker.run(user, mesh, settings, plainView(view)).finally(() => this.worker.release(user));
  }
}
