import { GpuFailure } from '../../core/gpu/errors.ts';
import type { Kernel } from '../../core/gpu/kernel.ts';
import { Lines } from '../../core/gpu/passes/lines.ts';
import type { Output, Result } from '../../core/types.ts';
import type { Surface } from '../surface.ts';

export interface GpuHost {
  /** Called before buffers change or go. Draws that are recorded already must reach the GPU first. */
  flush(): void;
  warn(message: string): void;
  error(message: string): void;
}

let lastRun = 0;

/** Runs the passes for one surface or a batch of them when any has changed, and reads their reports. */
export abstract class Runner {
  /** Names the last run. No two runs of any runners have the same. */
  run = 0;
  isStale = true;
  protected disposed = false;
  private reportedRun = 0;
  private reading = false;
  private lines?: { pass: Lines; output: Output; run: number };

  constructor(
    protected readonly device: GPUDevice,
    protected readonly host: GpuHost,
    /** The `batchKey` of its surfaces. */
    public key: string | undefined,
  ) {}

  abstract readonly output: Output;
  abstract readonly size: number;
  abstract follow(surface: Surface): void;
  abstract remove(surface: Surface): void;
  /** Gives nothing for a surface that the last run left out. */
  abstract read(surface: Surface): Promise<Result> | undefined;
  protected abstract encodePasses(encoder: GPUCommandEncoder): void;
  /** Starts to read the last run. The function that it resolves to hands the reports out. */
  protected abstract readReports(): Promise<() => void>;

  get isSettled(): boolean {
    return !this.isStale && this.reportedRun === this.run;
  }

  encode(encoder: GPUCommandEncoder): void {
    this.encodePasses(encoder);
    this.isStale = false;
    this.noteRun();
  }

  /** Its output has changed. */
  noteRun(): void {
    this.run = ++lastRun;
  }

  /** Call it after the submit. No frame waits for it, and runs that pass while it reads are skipped. */
  async followReports(): Promise<void> {
    if (this.reading) return;
    const { run } = this;
    this.reading = true;
    const deliver = await this.readReports().catch((error: Error) => {
      // Any other failure is a lost device, which the engine reports.
      if (error instanceof GpuFailure) return () => this.host.error(error.message);
    });
    this.reading = false;
    if (this.disposed || !deliver) return;
    if (run !== this.run) void this.followReports();
    this.reportedRun = run;
    deliver();
  }

  /** The edges of the output's triangles, for wireframes. */
  currentLines(kernel: Kernel): Lines {
    const { output, device } = this;
    if (this.lines?.output !== output) {
      this.lines?.pass.dispose();
      this.lines = { pass: new Lines(device, kernel, output), output, run: 0 };
    }
    if (this.lines.run !== this.run) {
      const encoder = device.createCommandEncoder({ label: 'lines' });
      this.lines.pass.encode(encoder);
      device.queue.submit([encoder.finish()]);
      this.lines.run = this.run;
    }
    return this.lines.pass;
  }

  get hasLines(): boolean {
    return this.lines !== undefined;
  }

  dispose(): void {
    this.disposed = true;
    this.lines?.pass.dispose();
  }
}
