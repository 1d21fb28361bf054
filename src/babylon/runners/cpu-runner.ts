import { Logger } from '@babylonjs/core/Misc/logger.js';
import type { CpuRun } from '../../core/cpu/report.ts';
import { resolveForCpu, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { prepareMesh, type PreparedMesh } from '../../core/mesh/prepare.ts';
import { countPatches } from '../../core/mesh/validate.ts';
import type { MeshData, Result, Settings, Stats, View } from '../../core/types.ts';
import { numbersOf, sameNumbers, type Runner } from './runner.ts';
import { release, runInWorker } from './worker.ts';

/** How long the camera must rest before the surface follows it. */
const REST_MILLISECONDS = 150;
/** How old the surface may get under a camera that never rests. */
const OLDEST_MILLISECONDS = 1000;

const withoutCamera = ({ world, pose }: View): number[] => numbersOf({ world, pose });

/** Tessellates in a worker, one run at a time. The last surface stays until the next arrives. */
export class CpuRunner implements Runner {
  drawable?: CpuRun;
  allowance = Infinity;
  onStatistics?: (statistics: Stats) => void;
  private stale = true;
  private busy = false;
  /** A surface has arrived since the last frame. */
  private unseen = false;
  private ran = { view: [] as number[], rest: [] as number[], allowance: Infinity };
  private seen = { view: [] as number[], since: 0 };
  private currentAt = 0;
  private disposed = false;

  private constructor(
    readonly mesh: PreparedMesh,
    public settings: Settings,
    public resolved: ResolvedSettings,
  ) {}

  /** It starts with the input's own triangles, so that there is something to draw before there is a view. */
  static async create(mesh: MeshData, settings: Settings): Promise<CpuRunner> {
    const resolved = resolveForCpu(settings, countPatches(mesh));
    const runner = new CpuRunner(prepareMesh(mesh), { ...settings }, resolved);
    const first = resolveForCpu({ ...settings, density: { mode: 'none' }, cull: 'none' }, runner.mesh);
    runner.drawable = await runInWorker(runner, runner.mesh, first, {}).catch((error: unknown) => {
      runner.dispose();
      throw error;
    });
    return runner;
  }

  get statistics(): Stats | undefined {
    return this.drawable?.stats;
  }

  update(settings: Partial<Settings>): void {
    if (this.disposed) throw new Error('This mesh was disposed. Create a new one.');
    const given = { ...this.settings, ...settings };
    this.resolved = resolveForCpu(given, this.mesh);
    this.settings = given;
  }

  invalidate(): void {
    this.stale = true;
  }

  isSettled(view: View): boolean {
    return (
      !this.busy && !this.unseen && !this.hasChanged(view) && sameNumbers(numbersOf(view), this.ran.view)
    );
  }

  refresh(view: View): void {
    this.unseen = false;
    const numbers = numbersOf(view);
    if (!sameNumbers(numbers, this.seen.view)) this.seen = { view: numbers, since: performance.now() };
    if (this.busy || this.isSettled(view)) return void (this.currentAt = performance.now());
    const rests = performance.now() - this.seen.since >= REST_MILLISECONDS;
    const isOld = performance.now() - this.currentAt >= OLDEST_MILLISECONDS;
    if (!(rests || isOld || this.hasChanged(view))) return;

    this.ran = { view: numbers, rest: withoutCamera(view), allowance: this.allowance };
    [this.stale, this.busy] = [false, true];
    const maxTriangles = Math.min(this.resolved.maxTriangles, this.allowance);
    void runInWorker(this, this.mesh, { ...this.resolved, maxTriangles }, view)
      .then((output) => {
        [this.drawable, this.unseen] = [output, true];
        if (!this.disposed) this.onStatistics?.(output.stats);
      })
      .catch((error: Error) => this.disposed || Logger.Error(error.message))
      .finally(() => (this.busy = false));
  }

  currentLines(): never {
    throw new Error('Babylon makes the lines of a mesh on the CPU itself.');
  }

  async read(): Promise<Result> {
    return structuredClone(this.drawable!.result);
  }

  async runOnce(settings: Settings, view: View): Promise<Result> {
    return (await runInWorker(this, this.mesh, resolveForCpu(settings, this.mesh), view)).result;
  }

  async countOnce(settings: Settings, view: View): Promise<Stats> {
    return (await runInWorker(this, this.mesh, resolveForCpu(settings, this.mesh), view)).stats;
  }

  dispose(): void {
    this.disposed = true;
    release(this);
  }

  /** Whether something other than the camera has. */
  private hasChanged(view: View): boolean {
    return (
      this.stale || this.allowance !== this.ran.allowance || !sameNumbers(withoutCamera(view), this.ran.rest)
    );
  }
}
