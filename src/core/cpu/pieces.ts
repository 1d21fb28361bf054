/**
 * Where a piece, a triangle that splitting has cut from a patch, lies in that patch. gpu/shaders/pieces.wgsl
 * does the same on the GPU.
 */
import { spanOf } from '../bisection/tree.ts';
import { WHOLE_WEIGHT } from '../pattern/divisions.ts';
import { subtract, type Vec3 } from '../vector.ts';
import { perEdge } from './density.ts';
import { INSIDE } from './surface.ts';

export const weightsOfPiece = (pieces: Uint32Array, index: number): Vec3[] =>
  [0, 1, 2].map((k) => {
    const packed = pieces[4 * index + k];
    const [second, third] = [(packed & 0xffff) / WHOLE_WEIGHT, (packed >>> 16) / WHOLE_WEIGHT];
    return [1 - second - third, second, third];
  });

/** The share of its patch that each edge of a piece spans, and the greatest of them. */
export function spansOf(weights: Vec3[]): number[] {
  const spans = perEdge(weights, (start, end) => Math.max(...subtract(end, start).map(Math.abs)));
  return [...spans, Math.max(...spans)];
}

/** The share of its patch that a leaf spans. In a thin patch it may reach right across, and then its length counts. */
export function leafSpanOf(pieces: Uint32Array, index: number): number {
  const first = pieces[4 * index];
  const x = (pieces[4 * index + 1] & 0xffff) - (first & 0xffff);
  const y = (pieces[4 * index + 1] >>> 16) - (first >>> 16);
  const s = (pieces[4 * index + 2] & 0xffff) - (first & 0xffff);
  const t = (pieces[4 * index + 2] >>> 16) - (first >>> 16);
  const span = Math.max(spanOf(x, y), spanOf(s, t), spanOf(s - x, t - y), 1);
  return Math.max(Math.min(span, (2 * (x * t - y * s)) / span), 1) / WHOLE_WEIGHT;
}

/** Sets a point's weights in the patch from those in its piece. */
export function weighInPiece(
  pieces: Uint32Array,
  index: number,
  { inPiece, weights }: { inPiece: Vec3; weights: Vec3 },
): void {
  let first = 0;
  let second = 0;
  let third = 0;
  for (let k = 0; k < 3; k++) {
    const x = pieces[4 * index + k] & 0xffff;
    const y = pieces[4 * index + k] >>> 16;
    first += inPiece[k] * (WHOLE_WEIGHT - x - y);
    second += inPiece[k] * x;
    third += inPiece[k] * y;
  }
  weights[0] = first / WHOLE_WEIGHT;
  weights[1] = second / WHOLE_WEIGHT;
  weights[2] = third / WHOLE_WEIGHT;
}

/** A patch's site at these weights, which are exactly 0 on its border. */
export function siteAt({ 0: first, 1: second, 2: third }: Vec3): number {
  if (first === 0) return second === 0 ? 2 : third === 0 ? 1 : 3;
  return second === 0 ? (third === 0 ? 0 : 4) : third === 0 ? 5 : INSIDE;
}
