import type { HeightMap } from '../../../../core/types.ts';

export const mix = (from: number, to: number, amount: number): number => from + (to - from) * amount;

export const saturate = (value: number): number => (value < 0 ? 0 : value > 1 ? 1 : value);

/** Rises from 0 at `from` to 1 at `to`, which may be the smaller of the two. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = saturate((value - from) / (to - from));
  return t * t * (3 - 2 * t);
}

/** The lesser value, with the corner rounded off where the two are within `width` of each other. */
export function smoothMin(a: number, b: number, width: number): number {
  const least = a < b ? a : b;
  const overlap = width - (a + b - 2 * least);
  return overlap > 0 ? least - (overlap * overlap) / (4 * width) : least;
}

/** A bilinear lookup in a repeating map. u and v must be above -1. */
export function sampleHeight({ width, height, data }: HeightMap, u: number, v: number): number {
  const x = (u + 2) * width - 0.5;
  const y = (v + 2) * height - 0.5;
  const column = x | 0;
  const row = y | 0;
  const left = column % width;
  const right = (column + 1) % width;
  const near = (row % height) * width;
  const far = ((row + 1) % height) * width;
  const nearValue = mix(data[near + left], data[near + right], x - column);
  return mix(nearValue, mix(data[far + left], data[far + right], x - column), y - row);
}
