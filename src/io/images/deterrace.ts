/**
 * Turns the terraces of a map with few levels back into slopes. A contour lies halfway between two levels, so a texel's
 * height follows from its distances to the contours above and below its terrace. No texel moves by over half a level.
 */
import type { HeightMap } from '../../core/types.ts';

/** A step of more levels than this is a cliff, and stays. */
const CLIFF = 3.5;
/** With fewer levels, their gaps are taken to be meant. */
const LEAST_LEVELS = 16;
const MOST_LEVELS = 65_536;
/** A summit or a basin has one contour only, and is level again this many texels from it. */
const SHOULDER = 8;
const SMOOTHING_PASSES = 2;

/** The usual gap between levels. A map that was stretched, or saved with more bits, skips some of the file's own. */
function levelGap(data: Float32Array, unit: number): number {
  const found = new Set<number>();
  for (let i = 0; i < data.length; i++)
    if (data[i] !== data[i - 1] && found.add(data[i]).size > MOST_LEVELS) return 0;
  if (found.size < LEAST_LEVELS) return unit;
  const levels = Float32Array.from(found).sort();
  return levels
    .subarray(1)
    .map((level, i) => level - levels[i])
    .sort()[(levels.length - 1) >> 1];
}

/** For each texel, the distance within its terrace to the next one that is higher (`sign` 1) or lower (-1). */
function contourDistances({ width, height, data }: HeightMap, sign: number, cliff: number): Float32Array {
  const distances = new Float32Array(data.length).fill(Infinity);
  const reach = (i: number, other: number, length: number): void => {
    const rise = sign * (data[other] - data[i]);
    const distance =
      rise === 0 ? distances[other] + length : rise > 0 && rise <= cliff ? length / 2 : Infinity;
    if (distance < distances[i]) distances[i] = distance;
  };
  // A chamfer transform. Its first two sweeps only carry each other's contours round the terrace.
  for (const way of [1, -1, 1]) {
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const i = way > 0 ? row * width + column : data.length - 1 - row * width - column;
        if (column > 0) reach(i, i - way, 1);
        if (row === 0) continue;
        reach(i, i - way * width, 1);
        if (column > 0) reach(i, i - way * (width + 1), Math.SQRT2);
        if (column < width - 1) reach(i, i - way * (width - 1), Math.SQRT2);
      }
    }
  }
  return distances;
}

/** `unit` is the least difference that the file could hold. */
export function deterrace(map: HeightMap, unit: number): HeightMap {
  const { width, height, data } = map;
  const gap = levelGap(data, unit);
  if (gap === 0) return map;
  const cliff = CLIFF * gap;
  const [up, down] = [1, -1].map((sign) => contourDistances(map, sign, cliff));
  const isJoined = (a: number, b: number): boolean => !(Math.abs(data[a] - data[b]) > cliff);
  const shoulder = (distance: number): number => Math.max(1 - distance / SHOULDER, 0) / 2;
  let heights = data.map((level, i) => {
    if (up[i] + down[i] < Infinity) return level + gap * (down[i] / (up[i] + down[i]) - 0.5);
    // On ground that is steep already, one contour says nothing.
    const x = i % width;
    const isSteep =
      (x > 0 && !isJoined(i, i - 1)) ||
      (x < width - 1 && !isJoined(i, i + 1)) ||
      !isJoined(i, i - width) ||
      !isJoined(i, i + width);
    return isSteep ? level : level + gap * (shoulder(up[i]) - shoulder(down[i]));
  });

  // Contours follow the texel grid, and would show as creases.
  for (let pass = 0; pass < 2 * SMOOTHING_PASSES; pass++) {
    const [before, step] = [heights, pass % 2 ? width : 1];
    heights = before.map((value, i) => {
      const isInside =
        pass % 2 ? i >= width && i < data.length - width : i % width > 0 && i % width < width - 1;
      if (!isInside || !isJoined(i, i - step) || !isJoined(i, i + step)) return value;
      const mean = (before[i - step] + 2 * value + before[i + step]) / 4;
      return Math.min(Math.max(mean, data[i] - gap / 2), data[i] + gap / 2);
    });
  }
  return { width, height, data: heights };
}
