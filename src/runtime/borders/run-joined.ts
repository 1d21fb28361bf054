/** A run of its own for one surface, stitched to runs of its neighbours. It leaves what is drawn alone. */
import type { CpuRun } from '../../core/cpu/report.ts';
import { runToFullSize } from '../../core/gpu/tessellate.ts';
import { plainView } from '../../core/settings/view.ts';
import type { Result } from '../../core/types.ts';
import type { CpuScheduler } from '../cpu/cpu-scheduler.ts';
import type { GpuScheduler } from '../gpu/gpu-scheduler.ts';
import type { Scheduler, Surface } from '../surface.ts';
import { CpuStitcher } from './cpu-stitcher.ts';
import { PoolStitcher } from './gpu-stitcher.ts';

/** New surfaces, each with a joint. */
export interface Neighbourhood {
  own: Surface;
  /** It and its neighbours, which are run. */
  near: Surface[];
  /** Those and their neighbours, for whom they keep room. The order must not depend on `own`. */
  all: Surface[];
  tolerance?: number;
}

async function onGpu(scheduler: GpuScheduler, { own, near, all, tolerance }: Neighbourhood): Promise<Result> {
  for (const { settings } of near) await scheduler.whenAble(settings);
  const stitcher = new PoolStitcher(scheduler.device, tolerance);
  const tessellators = new Map(
    near.map((each) => [each, scheduler.createTessellator(each.mesh, each.settings)]),
  );
  try {
    do {
      stitcher.follow(all);
      for (const [{ ownTriangles, reserve, view }, tessellator] of tessellators) {
        Object.assign(tessellator, { allowance: ownTriangles, spare: reserve.spare });
        await runToFullSize(scheduler.device, tessellator, plainView(view));
      }
      scheduler.submit((encoder) =>
        stitcher.encode(encoder, near, (each) => tessellators.get(each)!.pipeline, own),
      );
      await stitcher.followReports();
    } while (!stitcher.isSettled());
    return await tessellators.get(own)!.read();
  } finally {
    for (const part of [stitcher, ...tessellators.values()]) part.dispose();
  }
}

async function onCpu(scheduler: CpuScheduler, { own, near, all, tolerance }: Neighbourhood): Promise<Result> {
  const stitcher = new CpuStitcher(tolerance);
  do {
    stitcher.follow(all);
    for (const surface of near) {
      const { mesh, settings, view, ownTriangles } = surface;
      surface.output = await scheduler.runAlone(mesh, { ...settings, maxTriangles: ownTriangles }, view);
    }
    stitcher.follow(all);
  } while (!stitcher.isSettled());
  return (own.output as CpuRun).result;
}

export const runJoined = (scheduler: Scheduler, surfaces: Neighbourhood): Promise<Result> =>
  scheduler.isImmediate
    ? onGpu(scheduler as GpuScheduler, surfaces)
    : onCpu(scheduler as CpuScheduler, surfaces);
