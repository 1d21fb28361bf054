/**
 * How rings are stitched. A strip walks along two lines, and each step, along one of them, makes a triangle:
 *
 *        0---1---2       inner line      inner step: outer[o], inner[i + 1], inner[i]
 *       / \ / \ / \
 *      0---1---2---3     outer line      outer step: outer[o], outer[o + 1], inner[i]
 */
import { ringIndex } from './points.ts';

/** Segments are ranked in the order in which a ruler's marks appear: 0, 1/2, 1/4, 3/4, 1/8... */
function rulerMark(rank: number): number {
  if (rank === 0) return 0;
  const topBit = 2 ** (31 - Math.clz32(rank));
  return (2 * (rank - topBit) + 1) / (2 * topBit);
}

const ranksFromCorner = Array.from({ length: 33 }, (_, rank) => rank).sort(
  (a, b) => rulerMark(a) - rulerMark(b),
);

/** The steps between an edge and the first ring: true along the edge, false along the ring. */
export function outerStrip(edgeSegments: number, ringSegments: number): boolean[] {
  const half: boolean[] = [];
  for (const rank of ranksFromCorner) {
    if (rank >= 1 && rank <= ringSegments >> 1) half.push(false);
    if (rank < edgeSegments >> 1) half.push(true);
  }
  const middle = [...(ringSegments & 1 ? [false] : []), ...(edgeSegments & 1 ? [true] : [])];
  return [...half, ...middle, ...half.toReversed()];
}

/** Adds the one or two triangles that stand on one segment of a ring. */
function addColumn(triangles: number[], segments: number, side: number, column: number): void {
  const inner = segments - 2;
  const start = ringIndex(segments, side, column);
  const end = ringIndex(segments, side, column + 1);
  if (column === 0 || column === segments - 1) {
    triangles.push(start, end, ringIndex(inner, side, column === 0 ? 0 : inner));
    return;
  }
  const innerStart = ringIndex(inner, side, column - 1);
  const innerEnd = ringIndex(inner, side, column);
  if (2 * (column - 1) < inner) triangles.push(start, innerEnd, innerStart, start, end, innerEnd);
  else triangles.push(start, end, innerStart, end, innerEnd, innerStart);
}

// Sweeping several strips at once lets the GPU reuse a vertex while it is still cached.
const STRIPS_PER_BAND = 4;

/** The triangles within a ring whose sides have this many segments, as numbers of inside points. */
export function innerTriangles(ringSegments: number): number[] {
  const triangles: number[] = [];
  for (let outermost = ringSegments; outermost >= 2; outermost -= 2 * STRIPS_PER_BAND) {
    for (let side = 0; side < 3; side++) {
      for (let column = 0; column < outermost; column++) {
        const strips = Math.min(STRIPS_PER_BAND, column + 1, outermost - column, outermost >> 1);
        for (let strip = 0; strip < strips; strip++)
          addColumn(triangles, outermost - 2 * strip, side, column - strip);
      }
    }
  }
  if (ringSegments & 1) triangles.push(0, 1, 2);
  return triangles;
}
