import type { HeightMap, Wrap } from '../types.ts';
import { isGpuMap } from './gpu-map.ts';

/** Along U and along V. */
export type Wraps = [Wrap, Wrap];

export const CLAMPED: Wraps = ['clamp', 'clamp'];

/** The texel that stands for `index`, which may lie outside an axis of this size. gpu/shaders/wrap.wgsl does the same. */
export function wrapTexel(index: number, size: number, wrap: Wrap): number {
  if (index >= 0 && index < size) return index;
  if (wrap === 'clamp') return index < 0 ? 0 : size - 1;
  const period = wrap === 'mirror' ? 2 * size : size;
  const within = (index - period * Math.floor(index / period)) | 0;
  return within < size ? within : period - 1 - within;
}

/** The step across a border must be like those beside it. Across a ramp it is `size - 1` of them. */
export const continuesAcross = (size: number, across: number, beside: number): boolean =>
  across < Math.min(2, (size - 1) / 2) * beside;

function tilesAlong({ width, height, data }: HeightMap, axis: number): boolean {
  const channels = data.length / (width * height);
  const [size, lines, step, lineStep] = axis === 0 ? [width, height, 1, width] : [height, width, width, 1];
  const difference = (a: number, b: number): number => {
    let sum = 0;
    for (let line = 0; line < lines; line++) {
      for (let k = 0; k < channels; k++) {
        const first = channels * line * lineStep + k;
        sum += Math.abs(data[first + channels * step * a] - data[first + channels * step * b]);
      }
    }
    return sum;
  };
  if (size === 1) return false;
  const beside = Math.max(difference(0, 1), difference(size - 2, size - 1));
  return continuesAcross(size, difference(0, size - 1), beside);
}

const known = new WeakMap<HeightMap, boolean[]>();

/** Whether a map's opposite borders continue each other, along U and along V. Later edits do not change the answer. */
export function tilesOf(map: HeightMap): boolean[] {
  if (isGpuMap(map)) return map.tiles;
  if (!known.has(map)) known.set(map, [tilesAlong(map, 0), tilesAlong(map, 1)]);
  return known.get(map)!;
}
