/**
 * A new vertex starts in the middle of the edge that it splits, and moves to the surface as its rank rises. The ends of
 * that edge may be on their way too. gpu/passes/bisect/morph-vertices.wgsl does the same on the GPU.
 */
import { MORPH_LEVELS, type Bisection } from '../../bisection/choice.ts';
import {
  childOf,
  isSame,
  parentOf,
  rootTriangle,
  sideOf,
  weightsAt,
  type Point,
} from '../../bisection/tree.ts';
import { addScaled, blend, unitOr, type Vec3 } from '../../vector.ts';
import type { DomainPoint } from '../domain-points.ts';
import { siteAt, weightsOfPiece } from '../pieces.ts';
import type { SurfacePoint } from '../surface.ts';
import type { Leaves } from './leaves.ts';

/** A point of the true surface, by its weights in the patch, and how much of it goes into a vertex. */
type Ingredient = { weights: Vec3; share: number };

/** Nothing, where the vertex at this point of a leaf's lattice is in place. */
function ingredientsOf(
  { keys, lags, pieces }: Leaves,
  leaf: number,
  point: Point,
  { lattice, morphRanks }: Bisection,
): Ingredient[] | undefined {
  let [triangle, moving] = [rootTriangle(0, lattice), 0];
  for (; moving < MORPH_LEVELS && lags[MORPH_LEVELS * leaf + moving]; moving++)
    triangle = parentOf(triangle, (keys[leaf] >>> moving) & 1);
  if (moving === 0) return undefined;

  // Down from the last ancestor that is in place, through its lattice, until the point is a corner.
  const sides: number[] = [];
  while (!triangle.some((corner) => isSame(corner, point))) {
    sides.push(sideOf(triangle, point));
    triangle = childOf(triangle, sides.at(-1)!);
  }
  const settled = 2 * Math.log2(lattice);
  if (sides.length <= settled) return undefined;

  const piece = weightsOfPiece(pieces, leaf);
  const ingredients: Ingredient[] = [];
  const take = (corner: Point, share: number): void => {
    if (share > 0) ingredients.push({ weights: blend(piece, weightsAt(corner, lattice)), share });
  };
  let shares: Vec3 = [1, 0, 0];
  while (sides.length > settled) {
    const lag = lags[MORPH_LEVELS * leaf + moving + settled - sides.length] / morphRanks;
    const [side, half] = [sides.pop()!, (shares[0] * lag) / 2];
    take(triangle[0], shares[0] * (1 - lag));
    shares = side ? [shares[2], half, shares[1] + half] : [shares[1], shares[2] + half, half];
    triangle = parentOf(triangle, side);
  }
  triangle.forEach((corner, k) => take(corner, shares[k]));
  return ingredients;
}

export function morphed(
  bisected: Bisection & { leaves: Leaves },
  leaf: number,
  domain: DomainPoint,
  evaluate: (domain: DomainPoint) => SurfacePoint,
): SurfacePoint {
  const point = domain.inPiece!.slice(1).map((weight) => Math.round(weight * bisected.lattice)) as Point;
  const ingredients = ingredientsOf(bisected.leaves, leaf, point, bisected);
  if (!ingredients) return evaluate(domain);
  const sum: SurfacePoint = { position: [0, 0, 0], normal: [0, 0, 0], u: 0, v: 0 };
  let last = sum;
  for (const { weights, share } of ingredients) {
    last = evaluate({ ...domain, weights, site: siteAt(weights) });
    sum.position = addScaled(sum.position, last.position, share);
    sum.normal = addScaled(sum.normal, last.normal, share);
    sum.u += share * last.u;
    sum.v += share * last.v;
  }
  return { ...sum, normal: unitOr(sum.normal, last.normal) };
}
