/** Turns a decoded image into heights or vectors. */
import type { HeightMap } from '../../core/types.ts';
import { channelReader, rgbReaders, type Channel, type Pixels, type Reader } from './pixels.ts';

export interface Levels {
  channel: Channel;
  /** Stretches the lowest value to 0 and the highest to 1. */
  normalise: boolean;
  /** Takes each value from 1, after normalising. */
  invert: boolean;
}

/** Of one channel, in the file's own values. */
export interface HeightRange {
  min: number;
  max: number;
  /** The number of pixels that have no data. */
  gaps: number;
}

export const plainLevels: Levels = { channel: 'red', normalise: false, invert: false };

/** No height is this large. GIS programs mark gaps with the largest float, of either sign. */
const HUGE = 1e30;
/** Other marks that elevation models use, often without declaring them. */
const USUAL_GAP_MARKS = [-99_999, -32_768, -32_767, -9999, 65_535];
/** In metres, no ground is higher or, bar ocean trenches, lower. */
const HIGHEST_GROUND = 9000;
/** Heights beyond this are in a unit such as metres, and would throw the surface out of view. */
const LARGEST_PLAIN_HEIGHT = 16;

function rangeOf(read: Reader, count: number, isGap: (value: number) => boolean): HeightRange {
  let [min, max, gaps] = [Infinity, -Infinity, 0];
  for (let i = 0; i < count; i++) {
    const value = read(i);
    if (isGap(value)) gaps++;
    else {
      if (value < min) min = value;
      if (value > max) max = value;
    }
  }
  return min <= max ? { min, max, gaps } : { min: 0, max: 0, gaps };
}

const isDeclaredGap = (value: number, { noData }: Pixels): boolean =>
  value === noData || !(Math.abs(value) < HUGE);

/** The range of a channel, without its gaps. */
export function heightRangeOf(pixels: Pixels, channel: Channel): HeightRange {
  const [read, count] = [channelReader(pixels, channel, 1), pixels.width * pixels.height];
  const range = rangeOf(read, count, (value) => isDeclaredGap(value, pixels));
  const marks = [range.min, range.max].filter((end) => USUAL_GAP_MARKS.includes(end));
  if (marks.length === 0) return range;
  // A usual mark is a gap only if it stands apart from ground that rises and falls.
  const rest = rangeOf(read, count, (value) => isDeclaredGap(value, pixels) || marks.includes(value));
  const isGround = rest.min < rest.max && Math.max(-rest.min, rest.max) <= HIGHEST_GROUND;
  return isGround ? rest : range;
}

/** Whether an image holds measurements, such as metres, and not shades from black to white. */
export function isMeasured({ sampleType, white }: Pixels, { min, max }: HeightRange): boolean {
  if (Math.max(-min, max) <= LARGEST_PLAIN_HEIGHT) return false;
  if (sampleType !== 'unsigned' || white > 65_535) return true;
  // A shallow texture lies around mid grey. Ground in feet or decimetres fills as little, anywhere else.
  const isNarrow = max - min < white / 16 && (max < 0.45 * white || min > 0.55 * white);
  return white === 65_535 && min < max && (max <= HIGHEST_GROUND || isNarrow);
}

/** Values are divided by `pixels.white` unless they are normalised. Gaps take the lowest height. */
export function toHeights(pixels: Pixels, { channel, normalise, invert }: Levels): HeightMap {
  const { width, height, noData } = pixels;
  const read = channelReader(pixels, channel, 1);
  const { min, max } = heightRangeOf(pixels, channel);
  const [low, span] = normalise && max > min ? [min, max - min] : [0, pixels.white];
  const data = new Float32Array(width * height);
  for (let i = 0; i < data.length; i++) {
    const sample = read(i);
    const value = ((sample >= min && sample <= max && sample !== noData ? sample : min) - low) / span;
    data[i] = invert ? 1 - value : value;
  }
  return { width, height, data };
}

/** Four numbers a texel, for vector displacement. Gaps are 0. */
export function toVectors(pixels: Pixels): HeightMap {
  const { width, height, white } = pixels;
  const data = new Float32Array(4 * width * height);
  rgbReaders(pixels, 1).forEach((read, axis) => {
    for (let i = 0; i < width * height; i++)
      data[4 * i + axis] = isDeclaredGap(read(i), pixels) ? 0 : read(i) / white;
  });
  return { width, height, data };
}
