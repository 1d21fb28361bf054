import { Tessellator } from '../core/index.ts';
import { runToFullSize } from '../core/gpu/tessellate.ts';
import type { Stats, View } from '../core/types.ts';
import { checkAgainstCpu, checkClosed } from './checks.ts';
import { timeDrawing, type DrawTimes } from './draw.ts';
import { timeFloor } from './floor.ts';
import { computeStep, type Stopwatch } from './stopwatch.ts';
import type { Workload } from './workloads.ts';

/** Times are medians, in milliseconds. */
export interface Measurement {
  name: string;
  target: Workload['target'];
  stats: Stats;
  vertexBytes: number;
  milliseconds: number;
  floor: number;
  /** Timed apart, each pass pays for its own timestamps, so these add up to more than the whole. */
  passes: Record<string, number>;
  draw?: DrawTimes;
  /** The run that follows a change of the displacement's scale and of the pose. */
  rerun: { passes: string[]; milliseconds: number };
}

// The CPU would take minutes over the full size.
const CPU_CHECK_SCALE = 0.01;

/** The names of the passes that `encode` dispatches. */
function passesOf(device: GPUDevice, tessellator: Tessellator, view?: View): string[] {
  const names = new Set<string>();
  const encoder = device.createCommandEncoder();
  const begin = encoder.beginComputePass.bind(encoder);
  Object.defineProperty(encoder, 'beginComputePass', {
    value(descriptor: GPUComputePassDescriptor) {
      const pass = begin(descriptor);
      const set = pass.setPipeline.bind(pass);
      const value = (pipeline: GPUComputePipeline): void => (names.add(pipeline.label), set(pipeline));
      return Object.defineProperty(pass, 'setPipeline', { value });
    },
  });
  tessellator.encode(encoder, view);
  device.queue.submit([encoder.finish()]);
  return [...names];
}

async function timeRerun(
  stopwatch: Stopwatch,
  tessellator: Tessellator,
  view?: View,
): Promise<Measurement['rerun']> {
  const displacement = tessellator.settings.displacement!;
  tessellator.update({ displacement: { ...displacement, scale: 0.9 * displacement.scale } });
  const pose = view?.pose && { joints: Array.from(view.pose.joints!, (value) => 0.9 * value) };
  const passes = passesOf(stopwatch.device, tessellator, { ...view, pose });
  const steps = tessellator.pipeline.steps.filter(({ name }) => passes.includes(name));
  const [milliseconds] = await stopwatch.time([
    computeStep((pass) => steps.forEach((step) => step.dispatch(pass))),
  ]);
  return { passes, milliseconds };
}

/** Checks a workload's result, then times it. */
export async function measure(stopwatch: Stopwatch, workload: Workload, scale: number): Promise<Measurement> {
  const { device } = stopwatch;
  await checkAgainstCpu(device, workload.input(CPU_CHECK_SCALE));
  const { mesh, settings, view } = workload.input(scale);
  const tessellator = await Tessellator.create(device, mesh, settings);
  try {
    const stats = await runToFullSize(device, tessellator, view);
    checkClosed(await tessellator.read(), workload.outline);

    const { steps } = tessellator.pipeline;
    const [milliseconds] = await stopwatch.time([
      computeStep((pass) => steps.forEach((step) => step.dispatch(pass))),
    ]);
    const passTimes = await stopwatch.time(steps.map((step) => computeStep(step.dispatch)));
    return {
      name: workload.name,
      target: workload.target,
      stats,
      vertexBytes: tessellator.output.layout.arrayStride,
      milliseconds,
      floor: await timeFloor(stopwatch, stats),
      passes: Object.fromEntries(steps.map(({ name }, index) => [name, passTimes[index]])),
      draw: workload.drawn ? await timeDrawing(stopwatch, tessellator.output, stats) : undefined,
      rerun: await timeRerun(stopwatch, tessellator, view),
    };
  } finally {
    tessellator.dispose();
  }
}
