/**
 * A new vertex starts in the middle of the edge that it splits, and moves to the surface as its rank rises. The ends of
 * that edge may be on their way too. gpu/passes/bisect/morph-vertices.wgsl does the same on the GPU.
 */
import { MORPH_LEVELS, type Bisection } from '../../bisection/choice.ts';
import { DomainPoint } from '../domain-points.ts';
import { siteAt, weighInPiece } from '../pieces.ts';
import { someVector } from '../plain-patch.ts';
import type { SurfacePoint } from '../surface.ts';
import type { VertexWriter } from '../vertex-writer.ts';
import type { Leaves } from './leaves.ts';

// A point of a leaf's lattice is x + (y << 16), which adds and halves as a vector does. Outside the leaf, both have signs.
const xOf = (point: number): number => (point << 16) >> 16;
const yOf = (point: number): number => (point + 0x8000) >> 16;

/** Gives a function for the vertex at a point of a leaf. What that returns holds until its next call. */
export function morpher(
  { leaves: { keys, lags, pieces }, lattice, morphRanks }: Bisection & { leaves: Leaves },
  writer: VertexWriter,
): (domain: DomainPoint, leaf: number) => SurfacePoint {
  const settled = 2 * Math.log2(lattice);
  const sum: SurfacePoint = { position: someVector(), normal: someVector(), u: 0.5, v: 0.5 };
  /** The points of the true surface that go into a vertex, each followed by its share. */
  const ingredients = new Float64Array(2 * (MORPH_LEVELS + 3));
  const ingredient = new DomainPoint();

  const mix = (count: number, leaf: number): SurfacePoint => {
    const { position, normal } = sum;
    const { inPiece } = ingredient;
    let last = sum;
    sum.u = sum.v = 0;
    for (let axis = 0; axis < 3; axis++) position[axis] = normal[axis] = 0;
    for (let at = 0; at < count; at += 2) {
      const share = ingredients[at + 1];
      if (share === 0) continue;
      inPiece[1] = xOf(ingredients[at]) / lattice;
      inPiece[2] = yOf(ingredients[at] | 0) / lattice;
      inPiece[0] = 1 - inPiece[1] - inPiece[2];
      weighInPiece(pieces, leaf, ingredient);
      ingredient.site = siteAt(ingredient.weights);
      last = writer.evaluate(ingredient);
      for (let axis = 0; axis < 3; axis++) {
        position[axis] += share * last.position[axis];
        normal[axis] += share * last.normal[axis];
      }
      sum.u += share * last.u;
      sum.v += share * last.v;
    }
    const size = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (let axis = 0; axis < 3; axis++) normal[axis] = size > 1e-4 ? normal[axis] / size : last.normal[axis];
    return sum;
  };

  return (domain, leaf) => {
    const point = ((domain.inPiece[1] * lattice + 0.5) | 0) + ((domain.inPiece[2] * lattice + 0.5) << 16);
    let a = 0;
    let b = lattice;
    let c = lattice << 16;
    let moving = 0;
    for (; moving < MORPH_LEVELS && lags[MORPH_LEVELS * leaf + moving]; moving++) {
      const middle = a;
      const side = (keys[leaf] >>> moving) & 1;
      a = side ? c : b;
      if (side) b = 2 * middle - (c = b);
      else c = 2 * middle - (b = c);
    }

    // Down from the last ancestor that is in place, through its lattice, until the point is a corner.
    let sides = 0;
    let depth = 0;
    for (; moving > 0 && point !== a && point !== b && point !== c; depth++) {
      const apex = a;
      a = (b + c) >> 1;
      const side = xOf(a - apex) * yOf(point - apex) > yOf(a - apex) * xOf(point - apex) ? 1 : 0;
      sides = (sides << 1) | side;
      const end = side ? c : b;
      b = side ? end : apex;
      c = side ? apex : end;
    }
    if (depth <= settled) return writer.evaluate(domain);

    let count = 0;
    let ofA = 1;
    let ofB = 0;
    let ofC = 0;
    for (; depth > settled; depth--, sides >>= 1) {
      const lag = lags[MORPH_LEVELS * leaf + moving + settled - depth] / morphRanks;
      const half = (ofA * lag) / 2;
      const middle = a;
      ingredients[count++] = middle;
      ingredients[count++] = ofA * (1 - lag);
      if (sides & 1) {
        a = c;
        b = 2 * middle - (c = b);
        ofA = ofC;
        ofC = ofB + half;
        ofB = half;
      } else {
        a = b;
        c = 2 * middle - (b = c);
        ofA = ofB;
        ofB = ofC + half;
        ofC = half;
      }
    }
    for (let k = 0; k < 3; k++) {
      ingredients[count++] = k === 0 ? a : k === 1 ? b : c;
      ingredients[count++] = k === 0 ? ofA : k === 1 ? ofB : ofC;
    }
    ingredient.factor = domain.factor;
    ingredient.span = domain.span;
    return mix(count, leaf);
  };
}
