import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Kernel } from '../core/gpu/kernel.ts';
import { Lines } from '../core/passes/lines.ts';
import type { Tessellator } from '../core/tessellator.ts';
import type { Stats, View } from '../core/types.ts';
import { deviceOf, type DrawBuffers } from './internals.ts';

const numbersOf = ({ world, view, projection, viewportHeight, time }: View): number[] =>
  [world, view, projection, [viewportHeight ?? 0, time ?? 0]].flatMap((values) => Array.from(values ?? []));

/** Runs a tessellator when its input has changed, ahead of Babylon's own work, and follows its statistics. */
export class Runner {
  statistics?: Stats;
  private stale = true;
  private lastView: number[] = [];
  private runs = 0;
  private reportedRun = 0;
  private reading = false;
  private lastFrame = -1;
  private lines?: { pass: Lines; version: number; run: number };
  private disposed = false;

  constructor(
    private readonly engine: AbstractEngine,
    readonly tessellator: Tessellator,
    private readonly linesKernel: Kernel,
    private readonly onStatistics: (statistics: Stats) => void,
  ) {}

  invalidate(): void {
    this.stale = true;
  }

  isSettled(view: View): boolean {
    return this.isCurrent(view) && this.reportedRun === this.runs;
  }

  refresh(view: View): void {
    if (!this.isCurrent(view)) {
      this.flushDraws();
      this.submit((encoder) => this.tessellator.encode(encoder, view));
      this.lastView = numbersOf(view);
      this.stale = false;
      this.runs++;
      void this.followStatistics();
    }
    this.lastFrame = this.engine.frameId;
  }

  currentLines(): DrawBuffers {
    const { output } = this.tessellator;
    if (this.lines?.version !== output.version) {
      this.lines?.pass.dispose();
      this.lines = {
        pass: new Lines(deviceOf(this.engine), this.linesKernel, output),
        version: output.version,
        run: -1,
      };
    }
    const { pass, run } = this.lines;
    if (run !== this.runs) this.submit((encoder) => pass.encode(encoder));
    this.lines.run = this.runs;
    return pass;
  }

  dispose(): void {
    this.disposed = true;
    this.flushDraws();
    this.lines?.pass.dispose();
    this.tessellator.dispose();
  }

  private isCurrent(view: View): boolean {
    const numbers = numbersOf(view);
    return (
      !this.stale &&
      numbers.length === this.lastView.length &&
      numbers.every((value, i) => value === this.lastView[i])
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
    // A read fails only when the device is gone, which the engine reports.
    const statistics = await this.tessellator.stats().catch(() => undefined);
    this.reading = false;
    if (this.disposed || !statistics) return;
    this.statistics = statistics;
    this.reportedRun = run;
    this.stale ||= statistics.budget.growing;
    if (run !== this.runs) void this.followStatistics();
    this.onStatistics(statistics);
  }
}
