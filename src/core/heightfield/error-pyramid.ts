/**
 * For square cells of a map, at every scale: how far triangles depart from it when their corners are 1, 2, 4...
 * texels apart, and its lowest and highest value. A cell is four RGBA texels in a row.
 *
 * A chord of length 2h misses the map by half the second difference at a step of h. Each spacing also inherits the
 * finer ones' errors, so a spike that falls between the samples of a coarse step still counts.
 */
import type { HeightMap, Wrap } from '../types.ts';
import type { Pyramid } from './mips.ts';
import { wrapTexel, type Wraps } from './wrap.ts';

export const SPACING_COUNT = 14;
/** The errors, then the lowest value negated, then the highest: so the greatest of each is all that is ever needed. */
export const CELL_SIZE = 16;
/** A query reads the finest level at which it spans no more than this many cells. */
export const PYRAMID_REACH = 4;
const MOST_CELLS = 256;
// A diagonal step is longer, and its difference is up to twice as great for that alone.
const DIAGONAL = 0.6;

/** Samples along one axis, `stride` apart, each with the texels `step` before and after it. */
interface Axis {
  before: Int32Array;
  at: Int32Array;
  after: Int32Array;
  /** The first and last sample of each cell. */
  firsts: number[];
  lasts: number[];
}

function sampleAxis(size: number, cells: number, step: number, stride: number, wrap: Wrap): Axis {
  const bound = (cell: number): number => ((cell * size) / cells - 0.5) / stride + 1;
  const [low, high] = stride === 1 ? [Math.floor, Math.ceil] : [Math.round, Math.round];
  const firsts = Array.from({ length: cells }, (_, cell) => low(bound(cell)));
  const lasts = firsts.map((_, cell) => high(bound(cell + 1)));
  // A slope that runs into a clamped border bends there only within half a texel.
  const keepsInside = wrap === 'clamp' && step > 1;
  const reach = keepsInside ? Math.min(step, (size - 1) >> 1) : step;
  const texels = (offset: number): Int32Array =>
    new Int32Array(lasts[cells - 1] + 1).map((_, sample) => {
      const center = (sample - 1) * stride;
      const texel = (keepsInside ? Math.min(Math.max(center, reach), size - 1 - reach) : center) + offset;
      return wrapTexel(texel, size, wrap);
    });
  return { before: texels(-reach), at: texels(0), after: texels(reach), firsts, lasts };
}

/** Raises one entry of each cell to the greatest of its samples, which `measure` writes a row at a time. */
function gather(
  cells: Float32Array,
  entry: number,
  columns: Axis,
  rows: Axis,
  measure: (row: number, into: Float32Array) => void,
): void {
  const side = rows.firsts.length;
  const samples = new Float32Array(columns.at.length);
  for (let row = 0, top = 0; row < rows.at.length; row++) {
    while (rows.lasts[top] < row) top++;
    measure(row, samples);
    for (let x = 0; x < side; x++) {
      let greatest = -Infinity;
      for (let sample = columns.firsts[x]; sample <= columns.lasts[x]; sample++)
        if (samples[sample] > greatest) greatest = samples[sample];
      for (let y = top; y < side && rows.firsts[y] <= row; y++) {
        const at = CELL_SIZE * (y * side + x) + entry;
        if (greatest > cells[at]) cells[at] = greatest;
      }
    }
  }
}

function finestCells({ width, height, data }: HeightMap, wraps: Wraps, side: number): Float32Array {
  const cells = new Float32Array(CELL_SIZE * side * side).fill(-Infinity);
  const channels = data.length / (width * height);
  const axes = (step: number, stride: number): Axis[] =>
    [width, height].map((size, axis) => sampleAxis(size, side, step, stride, wraps[axis]));

  for (let channel = 0; channel < Math.min(channels, 3); channel++) {
    const value = (row: number, column: number): number => data[channels * (row * width + column) + channel];
    for (let entry = 1; entry < SPACING_COUNT; entry++) {
      const step = 2 ** (entry - 1);
      const [columns, rows] = axes(step, step > 2 ? step / 2 : step);
      gather(cells, entry, columns, rows, (row, into) => {
        const [below, y, above] = [rows.before[row], rows.at[row], rows.after[row]];
        for (let i = 0; i < into.length; i++) {
          const left = columns.before[i];
          const x = columns.at[i];
          const right = columns.after[i];
          const twice = 2 * value(y, x);
          const straight = Math.max(
            Math.abs(value(y, left) + value(y, right) - twice),
            Math.abs(value(below, x) + value(above, x) - twice),
          );
          const slanted = Math.max(
            Math.abs(value(below, left) + value(above, right) - twice),
            Math.abs(value(below, right) + value(above, left) - twice),
          );
          into[i] = Math.max(straight, DIAGONAL * slanted) / 2;
        }
      });
    }
    const [columns, rows] = axes(1, 1);
    [-1, 1].forEach((sign, k) =>
      gather(cells, SPACING_COUNT + k, columns, rows, (row, into) => {
        for (let i = 0; i < into.length; i++) into[i] = sign * value(rows.at[row], columns.at[i]);
      }),
    );
  }

  for (let at = 0; at < cells.length; at += CELL_SIZE) {
    cells[at] = cells[at + 1] / 2;
    for (let k = at + 2; k < at + SPACING_COUNT; k++)
      cells[k] = Math.max(cells[k] + cells[k - 1] / 2, cells[k - 1]);
  }
  return cells;
}

function coarsen({ height, data }: HeightMap): HeightMap {
  const side = height / 2;
  const row = CELL_SIZE * height;
  const cells = new Float32Array(CELL_SIZE * side * side).map((_, i) => {
    const cell = Math.floor(i / CELL_SIZE);
    const at = 2 * (Math.floor(cell / side) * row + (cell % side) * CELL_SIZE) + (i % CELL_SIZE);
    return Math.max(data[at], data[at + CELL_SIZE], data[at + row], data[at + row + CELL_SIZE]);
  });
  return { width: 4 * side, height: side, data: cells };
}

const known = new WeakMap<HeightMap, Record<string, Pyramid>>();

/** Made once for each map object. */
export function errorPyramidOf(map: HeightMap, wraps: Wraps): Pyramid {
  const pyramids = known.get(map) ?? known.set(map, {}).get(map)!;
  const key = wraps.join();
  if (!pyramids[key]) {
    const side = Math.min(2 ** Math.ceil(Math.log2(Math.max(map.width, map.height))), MOST_CELLS);
    const levels = [{ width: 4 * side, height: side, data: finestCells(map, wraps, side) }];
    for (let last = levels[0]; last.height > 1;) levels.push((last = coarsen(last)));
    pyramids[key] = { ...levels[0], coarser: levels.slice(1) };
  }
  return pyramids[key];
}

/** The pattern's diagonals are this much longer than an edge's segments. */
export const LONGEST_SEGMENT = 1.15;
/**
 * The estimate adds up worst cases that never meet at one point. On a bowl, where it is tightest, it is 1.4
 * times too high.
 */
export const ERROR_SLACK = 1.3;
