import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { GpuFailure } from '../../core/gpu/errors.ts';
import type { Kernel } from '../../core/gpu/kernel.ts';
import type { HookProgram, MeshData, Output, Result, Settings, Stats, View } from '../../core/types.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { compileLines, Lines } from '../../core/gpu/passes/lines.ts';
import { isTexture, resolveSettings, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { runToFullSize } from '../../core/gpu/tessellate.ts';
import { Tessellator } from '../../core/gpu/tessellator.ts';
import { hookRenewals } from '../hook-renewals.ts';
import type { DrawBuffers } from '../indirect-mesh.ts';
import { deviceOf } from '../internals.ts';
import { numbersOf, sameNumbers, type Runner } from './runner.ts';

/** Runs a tessellator when its input has changed, ahead of Babylon's own work, and follows its statistics. */
export class GpuRunner implements Runner {
  statistics?: Stats;
  allowance = Infinity;
  onStatistics?: (statistics: Stats) => void;
  private stale = true;
  private lastView: number[] = [];
  private runs = 0;
  private reportedRun = 0;
  private reading = false;
  private warned = false;
  private lastFrame = -1;
  private lines?: { pass: Lines; output: Output; run: number };
  private state: 'running' | 'lost' | 'disposed' = 'running';
  /** Changes made while the device is being replaced. */
  private pending?: { settings: Settings; resolved: ResolvedSettings };
  private readonly observers: { remove(defer: boolean): void }[];

  private constructor(
    private readonly engine: AbstractEngine,
    private tessellator: Tessellator,
    private linesKernel: Kernel,
  ) {
    this.observers = [
      engine.onContextLostObservable.add(() => (this.state = 'lost')),
      engine.onContextRestoredObservable.add(() => this.restore()),
    ];
  }

  static async create(engine: AbstractEngine, mesh: MeshData, settings: Settings): Promise<GpuRunner> {
    const device = deviceOf(engine);
    const linesKernel = await compileLines(device);
    const runner = new GpuRunner(engine, await Tessellator.create(device, mesh, settings), linesKernel);
    if (device !== deviceOf(engine)) runner.restore();
    return runner;
  }

  get mesh(): PreparedMesh {
    return this.tessellator.mesh;
  }

  get settings(): Settings {
    return (this.pending ?? this.tessellator).settings;
  }

  get resolved(): ResolvedSettings {
    return (this.pending ?? this.tessellator).resolved;
  }

  get drawable(): Output | undefined {
    return this.state === 'running' ? this.tessellator.output : undefined;
  }

  update(changes: Partial<Settings>): void {
    if (this.state !== 'lost') return this.tessellator.update(changes);
    const settings = { ...this.settings, ...changes };
    this.pending = { settings, resolved: resolveSettings(settings, this.mesh) };
  }

  invalidate(): void {
    this.stale = true;
  }

  isSettled(view: View): boolean {
    return this.state === 'running' && this.isCurrent(view) && this.reportedRun === this.runs;
  }

  refresh(view: View): void {
    if (this.state !== 'running') return;
    if (!this.isCurrent(view)) {
      this.flushDraws();
      this.tessellator.allowance = this.allowance;
      this.submit((encoder) => this.tessellator.encode(encoder, view));
      this.lastView = numbersOf(view);
      this.stale = false;
      this.runs++;
      // A replayed snapshot draws the lines without asking for them.
      if (this.lines && this.engine.snapshotRendering) this.currentLines();
      void this.followStatistics();
    }
    this.lastFrame = this.engine.frameId;
  }

  currentLines(): DrawBuffers {
    const { output } = this.tessellator;
    if (this.lines?.output !== output) {
      this.lines?.pass.dispose();
      this.lines = { pass: new Lines(deviceOf(this.engine), this.linesKernel, output), output, run: -1 };
    }
    const { pass, run } = this.lines;
    if (run !== this.runs) this.submit((encoder) => pass.encode(encoder));
    this.lines.run = this.runs;
    return pass;
  }

  read(): Promise<Result> {
    return this.tessellator.read();
  }

  async runOnce(settings: Settings, view: View): Promise<Result> {
    const device = deviceOf(this.engine);
    const copy = await this.tessellator.copy(device, settings);
    try {
      await runToFullSize(device, copy, view);
      return await copy.read();
    } finally {
      copy.dispose();
    }
  }

  async countOnce(settings: Settings, view: View): Promise<Stats> {
    const device = deviceOf(this.engine);
    const copy = await this.tessellator.copy(device, settings);
    return runToFullSize(device, copy, view).finally(() => copy.dispose());
  }

  dispose(): void {
    this.flushDraws();
    this.state = 'disposed';
    for (const observer of this.observers) observer.remove(true);
    this.lines?.pass.dispose();
    this.tessellator.dispose();
  }

  private restore(): void {
    this.state = 'lost';
    this.moveTo(deviceOf(this.engine)).catch((error) => Logger.Error(String(error)));
  }

  private async moveTo(device: GPUDevice): Promise<void> {
    const linesKernel = await compileLines(device);
    const copy = await this.tessellator.copy(device, { density: { mode: 'none' } });
    await hookRenewals.get(this.settings.hooks?.program as HookProgram);
    if (this.state !== 'lost' || device !== deviceOf(this.engine)) return copy.dispose();

    // What was made on the old device went with it. A trail brings a new stamp.
    const { stamp, hooks } = this.settings;
    copy.update({
      ...this.settings,
      ...(stamp && isTexture(stamp.map) && { stamp: undefined }),
      ...(hooks && hooks.program.device !== device && { hooks: undefined }),
    });
    this.tessellator.dispose();
    Object.assign(this, {
      tessellator: copy,
      linesKernel,
      pending: undefined,
      state: 'running',
      stale: true,
    });
  }

  private isCurrent(view: View): boolean {
    return (
      !this.stale &&
      this.allowance === this.tessellator.allowance &&
      sameNumbers(numbersOf(view), this.lastView)
    );
  }

  /** Draws that Babylon has recorded in this frame must reach the GPU before their buffers change. */
  private flushDraws(): void {
    if (this.lastFrame === this.engine.frameId && !this.engine.isDisposed) this.engine.flushFramebuffer();
  }

  private submit(record: (encoder: GPUCommandEncoder) => void): void {
    const device = deviceOf(this.engine);
    const encoder = device.createCommandEncoder({ label: 'tessellation' });
    record(encoder);
    device.queue.submit([encoder.finish()]);
  }

  private async followStatistics(): Promise<void> {
    if (this.reading) return;
    const run = this.runs;
    this.reading = true;
    const statistics = await this.tessellator.stats().catch((error: Error) => {
      // Any other failure is a lost device, which the engine reports.
      if (!(error instanceof GpuFailure)) return;
      Logger.Error(error.message, 1);
      this.reportedRun = run;
    });
    this.reading = false;
    if (this.state !== 'running') return;
    if (run !== this.runs) void this.followStatistics();
    if (!statistics) return;
    const { loweredByDevice, triangles, growing } = statistics.budget;
    if (loweredByDevice && !growing && statistics.budget.factorScale < 1 && !this.warned) {
      this.warned = true;
      Logger.Warn(
        `The GPU has room for ${triangles} triangles only, so the tessellation's budget was lowered to that.`,
      );
    }
    this.statistics = statistics;
    this.reportedRun = run;
    this.stale ||= growing;
    this.onStatistics?.(statistics);
  }
}
