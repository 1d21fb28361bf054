/**
 * Where a pattern's points lie. Side k of a ring faces corner k, and runs from corner k + 1 to corner k + 2.
 * Ring 0 is the patch's border. Inside points are numbered ring by ring from the centre outwards.
 */
import { ONE, pointsInside, type Cut } from './factors.ts';

/** The position, from 0 to 1, of a line's point. A fractional factor slides between two whole ones. */
export function linePoint({ factor, segments }: Cut, index: number): number {
  if (2 * index > segments) return 1 - linePoint({ factor, segments }, segments - index);
  const odd = segments & 1;
  const half = (factor / ONE + odd) / 2;
  const growth = half - Math.floor(half);
  if (growth === 0) return index / segments;

  const settled = Math.floor(half) - odd;
  const newest = settled === 0 ? 0 : 2 * (settled - 2 ** (31 - Math.clz32(settled))) + 1;
  const before = (index > newest ? index - 1 : index) / (segments - 2);
  return before + (index / segments - before) * growth;
}

/** The number of an inside point, on the ring whose sides have `segments` segments. */
export const ringIndex = (segments: number, side: number, step: number): number =>
  segments === 0 ? 0 : pointsInside(segments) + ((side * segments + step) % (3 * segments));
