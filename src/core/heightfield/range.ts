import { checkLength, checkObject, refuse } from '../checks.ts';
import { HUGE } from '../settings/specs.ts';
import type { HeightMap } from '../types.ts';

export interface HeightRange {
  min: number;
  max: number;
}

const ranges = new WeakMap<HeightMap, HeightRange>();

/** Validates a map and finds its lowest and highest value. The values are read once for each map object. */
export function heightRange(map: HeightMap, field = 'displacement.map', channels = 1): HeightRange {
  checkObject(field, map, '{ width, height, data }');
  const length = channels * map.width * map.height;
  const known = ranges.get(map);
  if (known && map.data.length === length) return known;

  for (const side of ['width', 'height'] as const) {
    if (!Number.isInteger(map[side]) || map[side] < 1) {
      refuse(`${field}.${side}`, `is ${map[side]}`, 'Use a whole number of at least 1');
    }
  }
  checkLength(`${field}.data`, map.data, length);

  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < length; i++) {
    const value = map.data[i];
    if (typeof value !== 'number' || !(Math.abs(value) <= HUGE)) {
      const texel = Math.floor(i / channels);
      refuse(
        `${field}.data[${i}]`,
        `is ${value}, at column ${texel % map.width} of row ${Math.floor(texel / map.width)}`,
        'If it marks missing data, fill the texel with a real value',
      );
    }
    min = Math.min(min, value);
    max = Math.max(max, value);
  }
  ranges.set(map, { min, max });
  return { min, max };
}
