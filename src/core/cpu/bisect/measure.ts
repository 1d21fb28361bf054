/** Ranks a node. gpu/passes/bisect/node-rank.wgsl does the same on the GPU. */
import { FILTERED_ERROR, SAMPLE_SEGMENTS, type Bisection } from '../../bisection/choice.ts';
import { rankOf } from '../../bisection/ranks.ts';
import { weightsAt, type Triangle } from '../../bisection/tree.ts';
import { isInPixels } from '../../settings/density-modes.ts';
import { dot, length, subtract, transformDirection, vec3At, type Vec3 } from '../../vector.ts';
import { displacementStretch, evened } from '../adaptive.ts';
import { edgeLengths, mean, segmentsPerUnit } from '../density.ts';
import { facingShare } from '../facing.ts';
import type { Job } from '../job.ts';
import { distanceToTriangle, inFocus, shapeOf, type Shape } from '../shape.ts';
import { patchFactors, type Excerpt } from '../split.ts';
import { hiddenLevel, hiddenOffset } from './hidden.ts';
import { longestEdge, Sampler } from './samples.ts';

/** A turn of the normal moves the displaced point, and shifts the shares of a triplanar map many times as fast. */
const [BOUND_MARGIN, TURN_MARGIN] = [1.25, 12];

type Extent = Pick<Shape, 'lifted' | 'radius'>;

/** All of a node's surface lies within its extent. `allowed` is the share of its size or its error that may stay. */
type Measure = (patch: number, triangle: Triangle, depth: number) => { extent: Extent; allowed: number };

/** From a triangle's first corner to the middle of the edge opposite. */
function medianOf({ 0: a, 1: b, 2: c }: Vec3[]): number {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const step = (b[axis] + c[axis]) / 2 - a[axis];
    squared += step * step;
  }
  return Math.sqrt(squared);
}

/** What it returns holds until its next call. With `isHasty`, it only tells whether `allowed` is below 1. */
function againstSurface(job: Job, isHasty: boolean): Measure {
  const { settings, view, stamp } = job;
  const { density, displacement } = settings;
  const posed = new Sampler(job, job.mesh);
  const sampled = job.measured === job.mesh ? posed : new Sampler(job, job.measured);
  const stampHeight = length(transformDirection(view.focusFromObject, view.stampLift));
  const offsetReach = Math.max(
    ...[0, 4, 8].map((at) => length(vec3At(view.space.objectFromDisplacement, at))),
  );
  const offsetOf = hiddenOffset(job);
  const inUnits = !isInPixels(density);
  const isStretched =
    !inUnits || displacement?.units === 'world' || (displacement?.vectors ?? 'none') !== 'none';
  // A little over what is allowed, so that the break of ties does not matter.
  const limit = isHasty && !displacement?.prefilter ? 1.001 / view.edgeScale : Infinity;
  // On a flat patch, all that the samples could find is known from the map and from how far the normal turns.
  const mayBound = limit < Infinity && !displacement?.mask && displacement?.flatBelow === undefined;
  const bound = (): number =>
    BOUND_MARGIN * offsetOf(sampled, 1) +
    TURN_MARGIN * view.displacementPadding * longestEdge(sampled.normals);
  const measured = { extent: { lifted: posed.displaced, radius: 0.5 }, allowed: 0.5 };

  return (patch, triangle) => {
    sampled.moveTo(patch, triangle);
    const longest = density.mode === 'length' ? longestEdge(sampled.displaced) : 0;
    measured.allowed = 0.5;
    if (longest > limit) return measured;
    const offset = offsetOf(sampled, SAMPLE_SEGMENTS);
    const level = stamp ? hiddenLevel(stamp, sampled.displaced) : 0;
    const hidden =
      offset * (isStretched ? displacementStretch(job, sampled.normals) : 1) + level * stampHeight;

    if (density.mode === 'length') {
      // A neighbour may split it all the same, and the edges that this makes must be short enough too.
      const next = Math.max(medianOf(sampled.displaced), longest / 2);
      const slack = (limit - next) / 2 - hidden;
      sampled.compare(triangle, mayBound && sampled.isFlat && bound() < slack ? -1 : slack);
      measured.allowed = 1 / (Math.max(longest, next + 2 * (sampled.error + hidden)) * view.edgeScale);
    } else {
      sampled.compare(triangle, limit - hidden);
      let error = sampled.error + hidden;
      const nearest = view.orthographic ? 1 : distanceToTriangle(inFocus(job, sampled.displaced));
      const perUnit = segmentsPerUnit(view, Math.max(nearest - error, nearest / 4));
      if (displacement?.prefilter)
        error = Math.min(error, FILTERED_ERROR * longestEdge(inFocus(job, sampled.positions)));
      if (density.mode === 'adaptive' && density.evenness)
        error = evened(job, error, longestEdge(inFocus(job, sampled.positions)));
      measured.allowed = 1 / (error * perUnit);
    }

    if (posed !== sampled) {
      posed.moveTo(patch, triangle);
      posed.compare(triangle, Infinity);
    }
    measured.extent.radius = 1.1 * posed.reach + offset * offsetReach + level * length(view.stampLift);
    return measured;
  };
}

function byFactors(job: Job, lattice: number): Measure {
  return (patch, triangle, depth) => {
    const weights = triangle.map((corner) => weightsAt(corner));
    const posed = shapeOf(job, job.mesh, patch, weights, { isHeld: false });
    const shape =
      job.measured === job.mesh ? posed : shapeOf(job, job.measured, patch, weights, { isHeld: false });
    const span = 2 ** (-depth / 2);
    const corners = inFocus(job, shape.lifted);
    // By its nearest point, a node is never less urgent than its children.
    const factor =
      job.settings.density.mode === 'edge'
        ? (mean(edgeLengths(corners)) * segmentsPerUnit(job.view, distanceToTriangle(corners))) / span
        : patchFactors(job, patch, shape, [1, 1, 1, 1])[3];
    return { extent: posed, allowed: lattice / (Math.min(factor, job.settings.maxFactor) * span) };
  };
}

/** Beyond the view, a node is allowed more the farther out it is, so that its neighbours within change gradually. */
function allowedOutside({ view: { planes, shapePadding } }: Job, { lifted, radius }: Extent): number {
  let outside = 0;
  for (let at = 0; at < 16; at += 4) {
    const farthest = Math.max(...lifted.map((point) => dot(vec3At(planes, at), point))) + planes[at + 3];
    outside = Math.max(outside, shapePadding - radius - farthest);
  }
  return (4 * outside) / Math.max(length(subtract(lifted[1], lifted[2])), 1e-30);
}

/** With `isHasty`, which needs a density in units and no culling, every node that wants to be split has rank 1. */
export function rankerOf(
  job: Job,
  { lattice }: Bisection,
  isHasty: boolean,
  matters?: Excerpt['matters'],
): (patch: number, triangle: Triangle, depth: number) => number {
  const measure = lattice > 1 ? byFactors(job, lattice) : againstSurface(job, isHasty);
  const culls = job.view.planes.some(Boolean);
  return (patch, triangle, depth) => {
    const { extent, allowed } = measure(patch, triangle, depth);
    if (matters && !matters(patch, extent)) return 0;
    const rank = rankOf(
      culls ? Math.max(allowed / facingShare(job, patch), allowedOutside(job, extent)) : allowed,
    );
    return isHasty ? Math.min(rank, 1) : rank;
  };
}
