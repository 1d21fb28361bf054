import type { HeightMap } from '../../core/types.ts';
import { channelReader, rgbReaders, type Channel, type Pixels } from './pixels.ts';

export interface Levels {
  channel: Channel;
  /** Stretches the lowest value to 0 and the highest to 1. */
  normalise: boolean;
  /** Takes each value from 1, after normalising. */
  invert: boolean;
}

export const plainLevels: Levels = { channel: 'red', normalise: false, invert: false };

export function finiteRange(values: Float32Array): { min: number; max: number } {
  let [min, max] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    min = Math.min(min, values[i]);
    max = Math.max(max, values[i]);
  }
  return min <= max ? { min, max } : { min: 0, max: 0 };
}

/** Gaps, which floating-point images may have, take the lowest height. */
export function toHeights(pixels: Pixels, { channel, normalise, invert }: Levels): HeightMap {
  const { width, height } = pixels;
  const read = channelReader(pixels, channel);
  const data = new Float32Array(width * height);
  for (let i = 0; i < data.length; i++) data[i] = read(i);
  const { min, max } = finiteRange(data);
  const [low, span] = normalise && max > min ? [min, max - min] : [0, 1];
  for (let i = 0; i < data.length; i++) {
    const value = ((Number.isFinite(data[i]) ? data[i] : min) - low) / span;
    data[i] = invert ? 1 - value : value;
  }
  return { width, height, data };
}

/** Four numbers a texel, for vector displacement. */
export function toVectors(pixels: Pixels): HeightMap {
  const { width, height } = pixels;
  const data = new Float32Array(4 * width * height);
  rgbReaders(pixels).forEach((read, axis) => {
    for (let i = 0; i < width * height; i++) data[4 * i + axis] = Number.isFinite(read(i)) ? read(i) : 0;
  });
  return { width, height, data };
}
