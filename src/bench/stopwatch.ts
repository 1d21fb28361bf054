import { Readback } from '../core/gpu/readback.ts';
import { Timer } from '../core/gpu/timer.ts';

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** An idle GPU lowers its clock, and takes a while to raise it again. */
export const WARM_UP_MILLISECONDS = 1500;
const IDLE_MILLISECONDS = 100;

/** Records one timed pass, which does its work `repeats` times. */
export type Step = (
  encoder: GPUCommandEncoder,
  timestampWrites: GPUComputePassTimestampWrites,
  repeats: number,
) => void;

export const computeStep =
  (dispatch: (pass: GPUComputePassEncoder) => void): Step =>
  (encoder, timestampWrites, repeats) => {
    const pass = encoder.beginComputePass({ timestampWrites });
    for (let i = 0; i < repeats; i++) dispatch(pass);
    pass.end();
  };

/** Times GPU work with timestamp queries. Where they are coarse, as in browsers, `repeats` stretches the work. */
export class Stopwatch {
  private lastBusy = -Infinity;

  constructor(
    readonly device: GPUDevice,
    private readonly rounds: number,
    private readonly repeats = 1,
  ) {}

  /** Runs the steps in turn, round after round, and gives each one's median in milliseconds. */
  async time(steps: Step[]): Promise<number[]> {
    const start = performance.now();
    const warmUp = start - this.lastBusy > IDLE_MILLISECONDS ? WARM_UP_MILLISECONDS : 0;
    do await this.run(steps);
    while (performance.now() - start < warmUp);
    const times = await this.run(steps);
    this.lastBusy = performance.now();
    return times;
  }

  private async run(steps: Step[]): Promise<number[]> {
    const { device, repeats } = this;
    const spans = this.rounds * steps.length;
    const timer = new Timer(device, spans);
    const readback = new Readback(device);
    const encoder = device.createCommandEncoder({ label: 'stopwatch' });
    for (let span = 0; span < spans; span++) steps[span % steps.length](encoder, timer.span(span), repeats);
    timer.resolve(encoder);
    device.queue.submit([encoder.finish()]);
    const bytes = await readback.readLarge(timer.buffer, [0, timer.buffer.size]);
    timer.dispose();
    const times = Timer.milliseconds(bytes);
    return steps.map((_, step) => median(times.filter((_, span) => span % steps.length === step)) / repeats);
  }
}

/** The median time of a function on the CPU, in milliseconds. */
export function timeOnCpu(rounds: number, action: () => unknown): number {
  const times = Array.from({ length: rounds }, () => {
    const start = performance.now();
    action();
    return performance.now() - start;
  });
  return median(times);
}
