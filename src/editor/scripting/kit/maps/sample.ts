import type { HeightMap } from '../../../../core/types.ts';
import { mix } from './math.ts';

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
