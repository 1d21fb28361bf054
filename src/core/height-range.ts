import { checkFiniteArray, checkObject, refuse } from './checks.ts';
import type { HeightMap } from './types.ts';

export interface HeightRange {
  min: number;
  max: number;
}

const ranges = new WeakMap<HeightMap, HeightRange>();

/** Validates a map and finds its lowest and highest value, once for each map object. */
export function heightRange(map: HeightMap): HeightRange {
  const known = ranges.get(map);
  if (known) return known;

  checkObject('displacement.map', map, '{ width, height, data }');
  for (const side of ['width', 'height'] as const) {
    if (!Number.isInteger(map[side]) || map[side] < 1) {
      refuse(`displacement.map.${side}`, `is ${map[side]}`, 'Use a whole number of at least 1');
    }
  }
  checkFiniteArray('displacement.map.data', map.data, map.width * map.height);

  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < map.data.length; i++) {
    min = Math.min(min, map.data[i]);
    max = Math.max(max, map.data[i]);
  }
  ranges.set(map, { min, max });
  return { min, max };
}
