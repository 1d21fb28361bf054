import { createStorage } from '../core/gpu/buffers.ts';
import type { Size } from '../core/gpu/capacity.ts';
import { Kernel } from '../core/gpu/kernel.ts';
import source from './floor.wgsl';
import { computeStep, type Stopwatch } from './stopwatch.ts';

const STORE_BYTES = 16;

/** The time to write 32 bytes a vertex and 12 a triangle, which no tessellator can beat. */
export async function timeFloor(stopwatch: Stopwatch, size: Size): Promise<number> {
  const { device } = stopwatch;
  const kernel = await Kernel.compile(device, 'floor', source);
  const vertices = createStorage(device, 'floor vertices', 32 * size.vertices);
  const indices = createStorage(device, 'floor indices', 12 * size.triangles);
  const bindGroup = kernel.bind({ vertices, indices });
  const threads = Math.max(vertices.size, indices.size) / STORE_BYTES;
  const [milliseconds] = await stopwatch.time([
    computeStep((pass) => kernel.dispatch(pass, bindGroup, threads)),
  ]);
  vertices.destroy();
  indices.destroy();
  return milliseconds;
}
