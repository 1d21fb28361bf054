import { withFreshMaps } from '../settings/resolve.ts';
import type { MeshData, Result, Settings, Stats, View } from '../types.ts';
import { errorIn, GpuFailure } from './errors.ts';
import { Tessellator } from './tessellator.ts';

/** Runs the passes until the buffers no longer hold the result back. */
export async function runToFullSize(
  device: GPUDevice,
  tessellator: Tessellator,
  view?: View,
): Promise<Stats> {
  for (;;) {
    const error = errorIn(device, () => {
      const encoder = device.createCommandEncoder({ label: 'tessellate' });
      tessellator.encode(encoder, view);
      device.queue.submit([encoder.finish()]);
    });
    const [stats, cause] = await Promise.all([tessellator.stats(), error]);
    // After a failed allocation, the next run has smaller buffers.
    if (stats.budget.growing) continue;
    if (cause) throw new GpuFailure('tessellate', cause);
    return stats;
  }
}

/** Tessellates a mesh once on the GPU, and reads the result back. */
export async function tessellate(
  device: GPUDevice,
  mesh: MeshData,
  settings: Settings,
  view?: View,
): Promise<Result> {
  const tessellator = await Tessellator.create(device, mesh, withFreshMaps(settings));
  try {
    await runToFullSize(device, tessellator, view);
    return await tessellator.read();
  } finally {
    tessellator.dispose();
  }
}
