import { refuse } from '../checks.ts';
import type { HeightMap } from '../types.ts';
import { TEXTURE } from './flags.ts';
import { shared } from './shared.ts';

/** Bound where there is no displacement. */
export const flatMap: HeightMap = { width: 1, height: 1, data: new Float32Array(1) };

export function checkMapFits(device: GPUDevice, { width, height }: HeightMap): void {
  const limit = device.limits.maxTextureDimension2D;
  if (Math.max(width, height) <= limit) return;
  refuse('displacement.map', `is ${width} by ${height}`, `Scale it down to this device's ${limit} a side`);
}

export const leaseHeightTexture = shared((device, { width, height, data }: HeightMap) => {
  const size = [width, height];
  const usage = TEXTURE.sampled | TEXTURE.copyTarget;
  const texture = device.createTexture({ label: 'heights', size, format: 'r32float', usage });
  const floats = data instanceof Float32Array ? data : Float32Array.from(data);
  device.queue.writeTexture(
    { texture },
    floats as Float32Array<ArrayBuffer>,
    { bytesPerRow: 4 * width },
    size,
  );
  return texture;
});
