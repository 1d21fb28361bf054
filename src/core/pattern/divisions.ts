/**
 * How a piece is divided at the midpoints of its marked edges. Points are numbered as sites are: 0 to 2 are the
 * corners, and 3 to 5 the midpoints of the edges opposite.
 *
 *       0            0            0
 *      /|\          / \          / \
 *     / | \        5---4        5---4
 *    /  |  \      / `-. \      / \ / \
 *   1---3---2    1-------2    1---3---2
 *
 * A division's number has a bit for each marked edge. With two, 8 is added if the later of them is split last.
 */
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import type { ResolvedSettings } from '../settings/resolve.ts';
import { MAX_FACTOR } from '../settings/specs.ts';

/** A corner's weights for the patch's corners 1 and 2 are 16 bits each, in these units. */
export const WHOLE_WEIGHT = 1 << 14;

/** What a child's site is of its parent's. */
export const PART = { point: 0, whole: 1, start: 2, end: 3, count: 4 } as const;
/** Added to the number of the first of two children's sites that lie on each other. */
export const BETWEEN_CHILDREN = 8 * PART.count;

export interface Division {
  /** For each site of each child: the parent's site that it lies on, plus 8 times the part. */
  origins: number[];
  /** The reverse: for each origin, a child's site. */
  heirs: number[];
}

function childrenOf(number: number): number[][] {
  const marked = [0, 1, 2].filter((edge) => number & (1 << edge));
  const a = marked.length === 2 ? 3 - marked[0] - marked[1] : (marked[0] ?? 0);
  const [b, c] = [(a + 1) % 3, (a + 2) % 3];
  const [bc, ca, ab] = [3 + a, 3 + b, 3 + c];
  if (marked.length === 0) return [[a, b, c]];
  if (marked.length === 1)
    return [
      [a, b, bc],
      [a, bc, c],
    ];
  if (marked.length === 3)
    return [
      [a, ab, ca],
      [ab, b, bc],
      [ca, bc, c],
      [bc, ca, ab],
    ];
  return number & 8
    ? [
        [a, ab, ca],
        [ab, b, ca],
        [ca, b, c],
      ]
    : [
        [a, ab, ca],
        [ab, b, c],
        [ab, c, ca],
      ];
}

function edgeOrigin(from: number, to: number): number | undefined {
  for (let edge = 0; edge < 3; edge++) {
    const [start, end, middle] = [(edge + 1) % 3, (edge + 2) % 3, 3 + edge];
    if (from === start && to === end) return middle + 8 * PART.whole;
    if (from === start && to === middle) return middle + 8 * PART.start;
    if (from === middle && to === end) return middle + 8 * PART.end;
  }
  return undefined;
}

function divide(number: number): Division {
  const children = childrenOf(number);
  const ends = children.flatMap(([a, b, c]) => [[a], [b], [c], [b, c], [c, a], [a, b]]);
  const origins = ends.map(([from, to], site) => {
    if (to === undefined) return from;
    const twin = ends.findIndex((other) => other[0] === to && other[1] === from);
    return edgeOrigin(from, to) ?? BETWEEN_CHILDREN + Math.min(site, twin);
  });
  return {
    origins,
    heirs: Array.from({ length: BETWEEN_CHILDREN }, (_, origin) => Math.max(origins.indexOf(origin), 0)),
  };
}

export const divisions = Array.from({ length: 16 }, (_, number) => divide(number));

/** As `Division` in gpu/passes/split/divide.wgsl. */
export const divisionTable = Uint32Array.from(
  divisions.flatMap(({ origins, heirs }) => [
    ...origins,
    ...new Array(4 * SITES_PER_PATCH - origins.length).fill(0),
    ...heirs,
  ]),
);

/** An edge whose factor is above this is split. Where density varies, smaller pieces follow it more closely. */
export const splitFactor = ({ density }: ResolvedSettings): number =>
  density.mode === 'fixed' || density.mode === 'perPatch' ? MAX_FACTOR : 16;

export const splitLevels = ({ maxFactor }: ResolvedSettings): number => Math.ceil(Math.log2(maxFactor / 16));

/** The most pieces for a budget. Each must leave room for a pattern of some size. */
export const piecesWithin = (patchCount: number, triangles: number): number =>
  patchCount + Math.floor(Math.max(triangles - patchCount, 0) / 16);
