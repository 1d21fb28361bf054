import { Tessellator } from '../core/index.ts';
import { runToFullSize } from '../core/gpu/tessellate.ts';
import type { Stats } from '../core/types.ts';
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
}

// The CPU would take minutes over the full size.
const CPU_CHECK_SCALE = 0.01;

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
    };
  } finally {
    tessellator.dispose();
  }
}
