/** Where a segment lies on a span. */
import { BORDER } from '../../borders/rules.ts';
import type { Span } from '../../borders/tiling.ts';
import type { Vec3 } from '../../vector.ts';
import type { Segment } from './outline.ts';

export const { STRETCH_STEPS, END_SLACK } = BORDER;
export const KEYS_PER_STRETCH = STRETCH_STEPS + 1;

/** In a tile's object space. */
export interface Point {
  position: Vec3;
  normal: Vec3;
  weight: number;
}

export const stretchOf = (key: number): number => Math.floor(key / KEYS_PER_STRETCH);

/** The end of its stretch that a key is at, if any. */
export const endAt = (key: number): number | undefined =>
  (key % KEYS_PER_STRETCH) % STRETCH_STEPS === 0
    ? 2 * stretchOf(key) + Number(key % KEYS_PER_STRETCH > 0)
    : undefined;

/** A place outside the span gives the key of its nearer end. */
export function keyAt({ stretch, from, to, isReversed }: Span, place: number): number {
  const rounded = Math.round(((place - from) * STRETCH_STEPS) / (to - from));
  const inside = Math.min(Math.max(rounded, 1), STRETCH_STEPS - 1);
  const step = place <= from + END_SLACK ? 0 : place + END_SLACK >= to ? STRETCH_STEPS : inside;
  return KEYS_PER_STRETCH * stretch + (isReversed ? STRETCH_STEPS - step : step);
}

/** Whether a segment's first vertex lies before a span, and its second beyond it. */
export const overhangs = ({ places }: Segment, { from, to }: Span): boolean[] => [
  places[0] + END_SLACK < from,
  places[1] > to + END_SLACK,
];

/** How far along a segment a place of its edge lies. */
export const shareAt = ({ places }: Segment, place: number): number =>
  (place - places[0]) / Math.max(places[1] - places[0], 1);

/** How many keys of a sorted list are below this one. */
export function rankIn(keys: number[], key: number): number {
  let [low, high] = [0, keys.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keys[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low;
}
