/** Prefiltered heights. shaders/mips.wgsl is the GPU's form. */
import { wrapTexel, type Wrap } from '../heightfield/wrap.ts';
import { mipsOf } from '../heightfield/mips.ts';
import type { HeightMap } from '../types.ts';

/** A quadratic B-spline has no creases, for sliding vertices to show. */
function splineAt(
  { width, height, data }: HeightMap,
  wrap: Wrap,
  u: number,
  v: number,
  channel: number,
): number {
  const share = (t: number, k: number): number =>
    k === 0 ? 0.5 + t * (1 - t) : (k < 0 ? 1 - t : t) ** 2 / 2;
  const channels = data.length / (width * height);
  const column = Math.floor(u * width);
  const row = Math.floor(v * height);
  let sum = 0;
  for (let j = -1; j <= 1; j++) {
    for (let i = -1; i <= 1; i++) {
      const texel = wrapTexel(row + j, height, wrap) * width + wrapTexel(column + i, width, wrap);
      sum += share(u * width - column, i) * share(v * height - row, j) * data[channels * texel + channel];
    }
  }
  return sum;
}

/** The part of the result that comes from the mips. Below level 1, the map itself makes up the rest. */
export function fromMips(
  map: HeightMap,
  wrap: Wrap,
  mipLevel: number,
  u: number,
  v: number,
  channel: number,
): number {
  const mips = mipsOf(map);
  const level = Math.min(mipLevel, mips.coarser.length + 1);
  let sum = 0;
  for (let near = Math.max(Math.floor(level), 1); near < level + 1; near++) {
    sum +=
      (1 - Math.abs(level - near)) * splineAt(near > 1 ? mips.coarser[near - 2] : mips, wrap, u, v, channel);
  }
  return sum;
}
