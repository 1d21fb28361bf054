import { median } from '../stopwatch.ts';
import type { Frames } from './measurement.ts';

let dispatches = 0;
const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...input): undefined {
  dispatches++;
  return dispatchWorkgroups.apply(this, input);
};

/** Times the frames of one turn of the camera. `draw` takes the share of the turn. */
export async function timeOrbit(
  queue: GPUQueue,
  draw: (turn: number) => void,
  frames: number,
): Promise<Pick<Frames, 'cpuMilliseconds' | 'frameMilliseconds' | 'dispatches'>> {
  const [times, counts, pending]: [number[], number[], Promise<unknown>[]] = [[], [], []];
  const start = performance.now();
  for (let frame = 0; frame < frames; frame++) {
    await pending[frame - 2];
    const before = performance.now();
    dispatches = 0;
    draw(frame / frames);
    times.push(performance.now() - before);
    counts.push(dispatches);
    pending.push(queue.onSubmittedWorkDone());
  }
  await pending.at(-1);
  return {
    cpuMilliseconds: median(times),
    frameMilliseconds: (performance.now() - start) / frames,
    dispatches: Math.max(...counts),
  };
}
