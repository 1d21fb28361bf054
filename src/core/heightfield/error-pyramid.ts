/**
 * For square cells of a map, at every scale: how far triangles depart from it when their corners are 1, 2, 4...
 * texels apart, and its lowest and highest value. A cell is four RGBA texels in a row.
 *
 * A chord of length 2h misses the map by half the second difference at a step of h. Each spacing also inherits the
 * finer ones' errors, so a spike that falls between the samples of a coarse step still counts.
 */
import type { HeightMap, Region, Wrap } from '../types.ts';
import { latestRevision, wholeOf } from './changes.ts';
import { pyramidOver, type Pyramid } from './mips.ts';
import { wrapTexel, type Wraps } from './wrap.ts';

const { abs, max } = Math;

export const SPACING_COUNT = 14;
/** The errors, then the lowest value negated, then the highest: so the greatest of each is all that is ever needed. */
export const CELL_SIZE = 16;
/** A query reads the finest level at which it spans no more than this many cells. */
export const PYRAMID_REACH = 4;
const MOST_CELLS = 256;
/** The rows of cells in one step of the work. */
const BAND = 32;
// A diagonal step is longer, and its difference is up to twice as great for that alone.
export const DIAGONAL = 0.6;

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
      const texel = (keepsInside ? Math.min(max(center, reach), size - 1 - reach) : center) + offset;
      return wrapTexel(texel, size, wrap);
    });
  return { before: texels(-reach), at: texels(0), after: texels(reach), firsts, lasts };
}

/** From the first cell to before the last, along one axis. */
type Run = [first: number, end: number];

function runsOf(marks: Uint8Array): Run[] {
  const runs: Run[] = [];
  for (let first = marks.indexOf(1); first >= 0;) {
    const end = marks.indexOf(0, first);
    runs.push([first, end < 0 ? marks.length : end]);
    first = end < 0 ? -1 : marks.indexOf(1, end);
  }
  return runs;
}

/** Marks the cells that have a sample which reads any of these texels. */
function cellsReading({ before, at, after, firsts, lasts }: Axis, first: number, count: number): Uint8Array {
  const marks = new Uint8Array(firsts.length);
  const isChanged = (texel: number): boolean => texel >= first && texel < first + count;
  for (let sample = 0, cell = 0; sample < at.length; sample++) {
    if (!isChanged(before[sample]) && !isChanged(at[sample]) && !isChanged(after[sample])) continue;
    for (; cell < firsts.length && firsts[cell] <= sample; cell++) if (lasts[cell] >= sample) marks[cell] = 1;
  }
  return marks;
}

/** One entry of a level's cells, and the samples that it is the greatest of. */
interface Measure {
  entry: number;
  columns: Axis;
  rows: Axis;
}

/** Writes the samples of one row, each the greatest over the channels. */
function sampleRow(
  map: HeightMap,
  { entry, columns, rows }: Measure,
  row: number,
  [first, end]: Run,
  into: Float32Array,
): void {
  const { width, height, data } = map;
  const channels = data.length / (width * height);
  const { before, at, after } = columns;
  into.fill(-Infinity, first, end);
  for (let channel = 0; channel < Math.min(channels, 3); channel++) {
    const below = channels * width * rows.before[row] + channel;
    const level = channels * width * rows.at[row] + channel;
    const above = channels * width * rows.after[row] + channel;
    if (entry >= SPACING_COUNT) {
      const sign = entry === SPACING_COUNT ? -1 : 1;
      for (let i = first; i < end; i++) into[i] = max(into[i], sign * data[level + channels * at[i]]);
      continue;
    }
    for (let i = first; i < end; i++) {
      const left = channels * before[i];
      const x = channels * at[i];
      const right = channels * after[i];
      const twice = 2 * data[level + x];
      const straight = max(
        abs(data[level + left] + data[level + right] - twice),
        abs(data[below + x] + data[above + x] - twice),
      );
      const slanted = max(
        abs(data[below + left] + data[above + right] - twice),
        abs(data[below + right] + data[above + left] - twice),
      );
      into[i] = max(into[i], max(straight, DIAGONAL * slanted) / 2);
    }
  }
}

/** Sets one entry of a rectangle of cells. */
function gather(
  map: HeightMap,
  measure: Measure,
  cells: Float32Array,
  [left, right]: Run,
  [bottom, top]: Run,
): void {
  const { entry, columns, rows } = measure;
  const side = rows.firsts.length;
  for (let y = bottom; y < top; y++)
    for (let x = left; x < right; x++) cells[CELL_SIZE * (y * side + x) + entry] = -Infinity;
  const samples = new Float32Array(columns.lasts[right - 1] + 1);
  const sampled: Run = [columns.firsts[left], samples.length];
  for (let row = rows.firsts[bottom], lowest = bottom; row <= rows.lasts[top - 1]; row++) {
    while (rows.lasts[lowest] < row) lowest++;
    sampleRow(map, measure, row, sampled, samples);
    for (let x = left; x < right; x++) {
      let greatest = samples[columns.firsts[x]];
      for (let sample = columns.firsts[x] + 1; sample <= columns.lasts[x]; sample++)
        if (samples[sample] > greatest) greatest = samples[sample];
      for (let y = lowest; y < top && rows.firsts[y] <= row; y++) {
        const at = CELL_SIZE * (y * side + x) + entry;
        if (greatest > cells[at]) cells[at] = greatest;
      }
    }
  }
}

/**
 * The widest spacing that a level of this many cells a side is asked for. It measures no wider ones, and repeats this
 * one in their place, so an edit reaches only the cells near it at every level.
 */
export function widestSpacing(mapSide: number, side: number): number {
  const longestEdge = (LONGEST_SEGMENT * Math.SQRT2 * PYRAMID_REACH * mapSide) / side;
  // A triangle that spans the map more than once reads these levels, however long it is.
  return Math.min(side <= 2 ? Infinity : Math.ceil(Math.log2(longestEdge)), SPACING_COUNT - 1);
}

export interface LevelPlan {
  /** In cells. */
  side: number;
  /** The spacings that it measures itself. It takes the finer ones from the level before. */
  first: number;
  last: number;
  measures: Measure[];
}

interface Level extends HeightMap, LevelPlan {
  /** What the measures gave, before each spacing inherits from the last. */
  measured: Float32Array;
}

function combine(level: Level, finer: Level | undefined, [left, right]: Run, [bottom, top]: Run): void {
  const { height: side, data, measured, first, last } = level;
  const row = 2 * CELL_SIZE * side;
  const children = finer?.data;
  for (let y = bottom; y < top; y++) {
    for (let x = left; x < right; x++) {
      const at = CELL_SIZE * (y * side + x);
      for (let k = 0, from = 2 * (y * row + x * CELL_SIZE); k < CELL_SIZE; k++, from++) {
        const i = at + k;
        if (k > last && k < SPACING_COUNT) data[i] = data[i - 1];
        else if (k >= first && k <= last && k > 1) data[i] = max(measured[i] + data[i - 1] / 2, data[i - 1]);
        else if (!children) data[i] = k === 0 ? measured[i + 1] / 2 : measured[i];
        else
          data[i] = max(
            children[from],
            children[from + CELL_SIZE],
            children[from + row],
            children[from + row + CELL_SIZE],
          );
      }
    }
  }
}

/** What each level measures, and where. gpu/textures/errors.wgsl follows the same plans. */
export function planLevels({ width, height }: Omit<HeightMap, 'data'>, wraps: Wraps): LevelPlan[] {
  const levels: LevelPlan[] = [];
  const mapSide = max(width, height);
  for (let side = Math.min(2 ** Math.ceil(Math.log2(mapSide)), MOST_CELLS); side >= 1; side /= 2) {
    const [first, last] = [(levels.at(-1)?.last ?? 0) + 1, widestSpacing(mapSide, side)];
    const spacings = Array.from({ length: last + 1 - first }, (_, k) => first + k);
    const entries = levels.length > 0 ? spacings : [...spacings, SPACING_COUNT, SPACING_COUNT + 1];
    const measures = entries.map((entry) => {
      const step = entry < SPACING_COUNT ? 2 ** (entry - 1) : 1;
      const [columns, rows] = [width, height].map((size, axis) =>
        sampleAxis(size, side, step, step > 2 ? step / 2 : step, wraps[axis]),
      );
      return { entry, columns, rows };
    });
    levels.push({ side, first, last, measures });
  }
  return levels;
}

const emptyLevels = (map: HeightMap, wraps: Wraps): Level[] =>
  planLevels(map, wraps).map((plan) => {
    const [data, measured] = [0, 1].map(() => new Float32Array(CELL_SIZE * plan.side ** 2));
    return { ...plan, width: 4 * plan.side, height: plan.side, data, measured };
  });

/** The marked cells as rectangles, which are low enough to take little time each. */
function* rectanglesOf([columns, rows]: Uint8Array[]): Generator<[across: Run, down: Run]> {
  for (const across of runsOf(columns))
    for (const [first, end] of runsOf(rows))
      for (let row = first; row < end; row += BAND) yield [across, [row, Math.min(row + BAND, end)]];
}

/** Brings the levels in line with a region of the map, in short steps. */
function* refresh(
  map: HeightMap,
  levels: Level[],
  { x, y, width, height }: Region,
  note?: (level: number, changed: Region) => void,
): Generator<void> {
  let changed = [0, 1].map(() => new Uint8Array(2 * levels[0].height));
  for (const [index, level] of levels.entries()) {
    changed = changed.map((finer) =>
      finer.slice(level.height).map((_, i) => finer[2 * i] | finer[2 * i + 1]),
    );
    for (const measure of level.measures) {
      const marks = [cellsReading(measure.columns, x, width), cellsReading(measure.rows, y, height)];
      for (const [across, down] of rectanglesOf(marks)) {
        gather(map, measure, level.measured, across, down);
        changed[0].fill(1, ...across);
        changed[1].fill(1, ...down);
        yield;
      }
    }
    for (const [across, down] of rectanglesOf(changed)) yield combine(level, levels[index - 1], across, down);
    for (const [left, right] of runsOf(changed[0]))
      for (const [bottom, top] of runsOf(changed[1]))
        note?.(index, { x: 4 * left, y: bottom, width: 4 * (right - left), height: top - bottom });
  }
}

function pyramidOf(map: HeightMap, levels: Level[], filledAt?: number): Pyramid {
  const cells = levels.map(({ width, height, data }) => ({ width, height, data }));
  return pyramidOver(map, cells, (region, note) => Array.from(refresh(map, levels, region, note)), filledAt);
}

interface Entry {
  pyramid?: Pyramid;
  steps?: Generator<void>;
}

const known = new WeakMap<HeightMap, Record<string, Entry>>();

const entryOf = (map: HeightMap, wraps: Wraps): Entry =>
  ((known.get(map) ?? known.set(map, {}).get(map)!)[wraps[0] + wraps[1]] ??= {});

function* build(map: HeightMap, wraps: Wraps, entry: Entry): Generator<void> {
  const [levels, revision] = [emptyLevels(map, wraps), latestRevision()];
  yield* refresh(map, levels, wholeOf(map));
  entry.pyramid = pyramidOf(map, levels, revision);
}

/** The steps that are left before `errorPyramidOf` has its answer. All callers share them. */
export function errorPyramidSteps(map: HeightMap, wraps: Wraps): Generator<void> {
  const entry = entryOf(map, wraps);
  return (entry.steps ??= build(map, wraps, entry));
}

/** Made once for each map object and wrapping, and kept current. */
export function errorPyramidOf(map: HeightMap, wraps: Wraps): Pyramid {
  const entry = entryOf(map, wraps);
  if (!entry.pyramid) Array.from(errorPyramidSteps(map, wraps));
  // Steps that threw are spent.
  entry.pyramid ??= pyramidOf(map, emptyLevels(map, wraps));
  entry.pyramid.catchUp();
  return entry.pyramid;
}

/** The pattern's diagonals are this much longer than an edge's segments. */
export const LONGEST_SEGMENT = 1.15;
/**
 * The estimate adds up worst cases that never meet at one point. On a bowl, where it is tightest, it is 1.4
 * times too high.
 */
export const ERROR_SLACK = 1.3;
