/** The lowest and highest value of any rectangle of a map, from a pyramid of both. */
import { pyramidOver, type Pyramid } from '../../heightfield/mips.ts';
import { wrapTexel, type Wraps } from '../../heightfield/wrap.ts';
import type { HeightMap, Wrap } from '../../types.ts';

export type Range = [low: number, high: number];

/** A cell of the finest level covers 2 to this power texels a side. */
const FINEST = 2;
/** A query reads the finest level at which it spans no more than this many cells. */
const REACH = 4;

/** Widens `range` by a rectangle of texels, or of cells that hold a low and a high value. */
function gather(
  { width, height, data }: HeightMap,
  [lowAt, highAt]: number[],
  [left, right]: Range,
  [bottom, top]: Range,
  range: Range,
): void {
  const stride = data.length / (width * height);
  const last = Math.min(right, width - 1);
  let [low, high] = range;
  for (let row = bottom; row <= top && row < height; row++) {
    for (let at = stride * (row * width + left); at <= stride * (row * width + last); at += stride) {
      if (data[at + lowAt] < low) low = data[at + lowAt];
      if (data[at + highAt] > high) high = data[at + highAt];
    }
  }
  range[0] = low;
  range[1] = high;
}

const CELL = [0, 1];

function createPyramid(map: HeightMap, channel: number): Pyramid {
  const levels: HeightMap[] = [];
  for (let side = 2 ** FINEST; levels.length === 0 || levels.at(-1)!.data.length > 2; side *= 2) {
    const [width, height] = [Math.ceil(map.width / side), Math.ceil(map.height / side)];
    levels.push({ width, height, data: new Float32Array(2 * width * height) });
  }
  return pyramidOver(map, levels, ({ x, y, width, height }) =>
    levels.forEach((level, index) => {
      const shift = FINEST + index;
      const [finer, entries, step] = index
        ? [levels[index - 1], CELL, 2]
        : [map, [channel, channel], 2 ** FINEST];
      for (let row = y >> shift; row <= (y + height - 1) >> shift; row++) {
        const rows: Range = [step * row, step * row + step - 1];
        for (let column = x >> shift; column <= (x + width - 1) >> shift; column++) {
          const range: Range = [Infinity, -Infinity];
          gather(finer, entries, [step * column, step * column + step - 1], rows, range);
          level.data[2 * (row * level.width + column)] = range[0];
          level.data[2 * (row * level.width + column) + 1] = range[1];
        }
      }
    }),
  );
}

const known = new WeakMap<HeightMap, Pyramid[]>();

function pyramidOf(map: HeightMap, channel: number): Pyramid {
  const pyramids = known.get(map) ?? known.set(map, []).get(map)!;
  const pyramid = (pyramids[channel] ??= createPyramid(map, channel));
  pyramid.catchUp();
  return pyramid;
}

/** The one or two runs of texels that bilinear filtering reads between two coordinates. */
function texelRuns([from, to]: Range, size: number, wrap: Wrap): Range[] {
  const first = Math.floor(from * size - 0.5);
  const last = Math.ceil(to * size - 0.5);
  if (wrap !== 'clamp' && last - first >= size) return [[0, size - 1]];
  const a = wrapTexel(first, size, wrap);
  const b = wrapTexel(last, size, wrap);
  const lap = Math.floor(last / size);
  if (wrap === 'clamp' || Math.floor(first / size) === lap) return [[Math.min(a, b), Math.max(a, b)]];
  if (wrap === 'mirror') return [lap & 1 ? [Math.min(a, b), size - 1] : [0, Math.max(a, b)]];
  return [
    [a, size - 1],
    [0, b],
  ];
}

/** Holds every filtered value of a channel over a rectangle of the map's coordinates. */
export function mapRangeOver(map: HeightMap, wraps: Wraps, across: Range, down: Range, channel = 0): Range {
  const range: Range = [Infinity, -Infinity];
  for (const columns of texelRuns(across, map.width, wraps[0])) {
    for (const rows of texelRuns(down, map.height, wraps[1])) {
      const span = Math.max(columns[1] - columns[0], rows[1] - rows[0]);
      const shift = 32 - Math.clz32(span / REACH);
      if (shift < FINEST) gather(map, [channel, channel], columns, rows, range);
      else {
        const pyramid = pyramidOf(map, channel);
        gather(
          shift > FINEST ? pyramid.coarser[shift - FINEST - 1] : pyramid,
          CELL,
          [columns[0] >> shift, columns[1] >> shift],
          [rows[0] >> shift, rows[1] >> shift],
          range,
        );
      }
    }
  }
  return range;
}
