/**
 * Newest-vertex bisection (Mitchell 1991; Evans, Kirkpatrick and Townsend 2001). Each root (see roots.ts) has a binary tree of
 * triangles, its *nodes*. A node is split from its apex `a` to the middle of its base, which is the apex of both children:
 *
 *          a
 *        / | \
 *       / 0|1 \        child 0: m, a, b
 *      b---m---c       child 1: m, c, a
 *
 * Every mesh made so is a refinement of the coarser ones, which is what lets a new vertex grow out of an old edge.
 * gpu/shaders/bisection.wgsl does the same on the GPU.
 */
import { WHOLE_WEIGHT } from '../pattern/divisions.ts';
import type { Vec3 } from '../vector.ts';

/** The weights of a patch's corners 1 and 2, in whole numbers. */
export type Point = [number, number];
export type Triangle = [a: Point, b: Point, c: Point];

/** A patch's corners, each *packed* in one word as a piece has them. */
export const WHOLE_CORNERS = [0, WHOLE_WEIGHT, WHOLE_WEIGHT << 16];

const WEIGHT_BITS = Math.log2(WHOLE_WEIGHT);
/** At this depth, the legs are one unit of weight long. */
export const MAX_DEPTH = 2 * WEIGHT_BITS;

/** A node's key is its parent's doubled, plus 1 for child 1. The roots' keys begin at this power of two. */
export const firstRootKey = (roots: number): number => 2 ** Math.ceil(Math.log2(roots));

/** A patch's corners, from the one that is its apex. */
export function rootTriangle(apex: number, size = WHOLE_WEIGHT): Triangle {
  const corner = (k: number): Point => [k % 3 === 1 ? size : 0, k % 3 === 2 ? size : 0];
  return [corner(apex), corner(apex + 1), corner(apex + 2)];
}

const middleOf = (start: Point, end: Point): Point => [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];

export const childOf = ([a, b, c]: Triangle, side: number): Triangle =>
  side ? [middleOf(b, c), c, a] : [middleOf(b, c), a, b];

export const weightsAt = ([x, y]: Point, size = WHOLE_WEIGHT): Vec3 => [
  1 - (x + y) / size,
  x / size,
  y / size,
];

/** A point of a root, as one of its patch. Both are packed. The two weights round opposite ways, so that borders stay borders. */
export function inPatch(roots: Uint32Array, root: number, point: number): number {
  const a = roots[4 * root];
  const b = roots[4 * root + 1];
  const c = roots[4 * root + 2];
  const s = point & 0xffff;
  const t = point >>> 16;
  const w = WHOLE_WEIGHT - s - t;
  const x = w * (a & 0xffff) + s * (b & 0xffff) + t * (c & 0xffff) + WHOLE_WEIGHT / 2;
  const y = w * (a >>> 16) + s * (b >>> 16) + t * (c >>> 16) + WHOLE_WEIGHT / 2 - 1;
  return (x >> WEIGHT_BITS) | ((y >> WEIGHT_BITS) << 16);
}

/** How wide a triangle is where it is narrowest, in whole units of weight. */
export function thicknessOf(triangle: Triangle): number {
  const x = triangle[1][0] - triangle[0][0];
  const y = triangle[1][1] - triangle[0][1];
  const s = triangle[2][0] - triangle[0][0];
  const t = triangle[2][1] - triangle[0][1];
  return Math.trunc((x * t - y * s) / Math.max(spanOf(x, y), spanOf(s, t), spanOf(s - x, t - y), 1));
}

/** The most that any of the three weights changes along a step. */
export const spanOf = (x: number, y: number): number => Math.max(Math.abs(x), Math.abs(y), Math.abs(x + y));
