/**
 * From factors to segment counts, by Direct3D 11's rules. gpu/shaders/pattern.wgsl does the same on the GPU.
 * Factors are 16.16 fixed point, so that every pass, and the CPU, count exactly alike.
 */
import { isHalf, KIND } from '../mesh/quads.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
import type { Partitioning } from '../types.ts';

export const ONE = 1 << 16;

export const partitionings: Partitioning[] = ['integer', 'pow2', 'fractional_odd', 'fractional_even'];

/** Level 0 keeps the factors; each further level lowers them by 6 to 11%, down to 1/64 at level 48. */
export const LEVEL_COUNT = 50;
/** The last level emits the input triangles, whatever the partitioning. */
export const INPUT_LEVEL = LEVEL_COUNT - 1;

/** A line from 0 to 1, cut by a rounded factor. */
export interface Cut {
  factor: number;
  segments: number;
}

/**
 * The cuts of the edges opposite corners 0, 1 and 2, then of the inside. In half a quad, the diagonal's place holds
 * the inside along V. For isolines, it holds the detail.
 */
export type Cuts = [Cut, Cut, Cut, Cut];

/** Bisection has more levels, and none that is special. */
export const levelScale = (level: number, isBisected = false): number =>
  level === INPUT_LEVEL && !isBisected ? 0 : (16 - (level & 7)) / 2 ** (4 + (level >> 3));

export function levelOfScale(scale: number): number {
  const octave = Math.floor(-Math.log2(scale));
  return scale === 0 ? INPUT_LEVEL : 8 * octave + 16 - scale * 2 ** (4 + octave);
}

export const toFixedPoint = (factor: number, maxFactor: number): number =>
  Math.round(Math.min(factor >= 1 ? factor : 1, maxFactor, MAX_FACTOR) * ONE);

function cut(requested: number, partitioning: Partitioning, level: number): Cut {
  if (level === INPUT_LEVEL) return { factor: ONE, segments: 1 };
  // Powers of two are too far apart to fill a budget, so they are lowered to whole numbers.
  const start = partitioning === 'pow2' ? ONE * 2 ** Math.ceil(Math.log2(requested / ONE)) : requested;
  const lowered = Math.max(Math.floor(start * levelScale(level)), ONE);
  if (partitioning === 'fractional_odd') {
    const factor = Math.min(lowered, 63 * ONE);
    return { factor, segments: Math.ceil(factor / ONE) | 1 };
  }
  if (partitioning === 'fractional_even') {
    const factor = Math.max(lowered, 2 * ONE);
    return { factor, segments: 2 * Math.ceil(factor / ONE / 2) };
  }
  const segments = Math.ceil(lowered / ONE);
  return { factor: segments * ONE, segments };
}

const cutAll = (requested: ArrayLike<number>, partitioning: Partitioning, level: number): Cuts =>
  [0, 1, 2, 3].map((k) => cut(requested[k], partitioning, level)) as Cuts;
const isCut = (cuts: Cuts): boolean => cuts.some(({ segments }) => segments > 1);

/** `partner` is what the other half of a quad asks for. */
export function cutPatch(
  requested: ArrayLike<number>,
  partitioning: Partitioning,
  level: number,
  kind: number = KIND.triangle,
  partner = requested,
): Cuts {
  const cuts = cutAll(requested, partitioning, level);
  if (kind === KIND.isolines) return cuts.with(3, cut(requested[3], 'integer', level)) as Cuts;
  if (!isCut(cuts) && !(isHalf(kind) && isCut(cutAll(partner, partitioning, level)))) return cuts;
  // A cut edge needs an inside point to be stitched to.
  const least =
    partitioning === 'fractional_odd' ? { factor: ONE + 1, segments: 3 } : { factor: 2 * ONE, segments: 2 };
  for (const k of isHalf(kind) ? [0, 3] : [3]) if (cuts[k].segments === 1) cuts[k] = least;
  return cuts;
}

/** Points strictly inside a ring whose sides have this many segments. */
export const pointsInside = (segments: number): number =>
  segments === 0 ? 0 : (3 * (segments - 1) ** 2 + 3) >> 2;

export const trianglesInside = (segments: number): number => (3 * segments * segments) >> 1;

/** Under isolines, the segments. */
export function triangleCount([a, b, c, inside]: Cuts, kind: number = KIND.triangle): number {
  if (kind === KIND.isolines) return inside.segments * a.segments;
  if (inside.segments === 1 || kind === KIND.lattice) return inside.segments ** 2;
  const ring = inside.segments - 2;
  const edges = a.segments + b.segments + c.segments;
  if (kind === KIND.triangle) return edges + 3 * ring + trianglesInside(ring);
  // Each half has the strips along its two edges, and the first has the grid within.
  return edges + ring - 2 + (kind === KIND.quad ? 2 * ring * (a.segments - 2) : 0);
}

export function insideCount([a, , , inside]: Cuts, kind: number): number {
  if (kind === KIND.isolines) return inside.segments * (a.segments + 1);
  if (kind === KIND.triangle) return pointsInside(inside.segments);
  if (kind === KIND.lattice) return ((inside.segments - 1) * (inside.segments - 2)) / 2;
  return kind === KIND.quad ? (inside.segments - 1) * (a.segments - 1) : 0;
}
