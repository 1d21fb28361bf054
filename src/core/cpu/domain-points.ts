/**
 * The barycentric weights of each output vertex in its input patch. gpu/shaders/domain-point.wgsl does the same
 * on the GPU.
 */
import { latticeInsidePoints } from '../bisection/lattice.ts';
import { weightsAt } from '../bisection/tree.ts';
import { KIND, kindOf } from '../mesh/quads.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { ONE, type Cut, type Cuts } from '../pattern/factors.ts';
import { insidePoints, linePoint, ringPoint } from '../pattern/points.ts';
import { gridPoints, quadWeights } from '../pattern/quads.ts';
import { splits } from '../settings/resolve.ts';
import { blend, type Vec3 } from '../vector.ts';
import { hairRandom } from './hair.ts';
import type { Job } from './job.ts';
import { leafSpanOf, siteAt, spansOf, weightsOfPiece } from './pieces.ts';
import type { Plan } from './planned.ts';
import { inputOf } from './requests.ts';
import { INSIDE } from './surface.ts';

export interface DomainPoint {
  weights: Vec3;
  /** Its weights in its piece, where patches are split. */
  inPiece?: Vec3;
  site: number;
  factor: number;
  /** The share of the patch that its piece spans. */
  span: number;
  /** For isolines: the line's number, and how far along it the point is, from 0 to 1. */
  line?: number;
  along?: number;
}

function onIsolines({ mesh, settings }: Job, patch: number, [detail, , , lines]: Cuts): DomainPoint[] {
  const isTriangle = kindOf(mesh.patches, patch) === KIND.triangle;
  return Array.from({ length: lines.segments * (detail.segments + 1) }, (_, number) => {
    const line = Math.floor(number / (detail.segments + 1));
    const along = linePoint(detail, number % (detail.segments + 1));
    let [u, v] = [along, line / lines.segments];
    if (settings.isolines!.length !== 0) {
      [u, v] = hairRandom(patch, line, 0);
      if (isTriangle && u + v > 1) [u, v] = [1 - u, 1 - v];
    } else if (isTriangle) u *= 1 - v;
    return { weights: quadWeights(u, v), site: INSIDE, factor: lines.segments, span: 1, line, along };
  });
}

function pointsWithin([alongV, , , inside]: Cuts, kind: number): Vec3[] {
  if (kind === KIND.lattice)
    return latticeInsidePoints(inside.segments).map((point) => weightsAt(point, inside.segments));
  return kind === KIND.quad ? gridPoints(inside, alongV) : insidePoints(inside);
}

/** Neighbouring patches are mostly cut alike, so the last one's points are kept. */
let kept: { cuts?: Cuts; kind?: number; points: Vec3[] } = { points: [] };

/** In the order of the vertices: the corners that it emits, then its edges, then its inside. */
export function domainPointsOf(job: Job, plan: Plan, index: number, counts: Uint8Array): DomainPoint[] {
  const [cuts, kind] = [plan.cuts(index), plan.kinds[index]];
  if (kind === KIND.isolines)
    return plan.dropped[index] ? [] : onIsolines(job, inputOf(plan.patches, index), cuts);

  const piece = splits(job.settings) ? weightsOfPiece(plan.patches.pieces!, index) : undefined;
  const span = !piece ? 1 : plan.bisected ? leafSpanOf(plan.patches.pieces!, index) : spansOf(piece)[3];
  const points: DomainPoint[] = [];
  const add = (own: Vec3, site: number, { factor }: Cut): void => {
    const weights = piece ? blend(piece, own) : own;
    points.push({
      weights,
      inPiece: own,
      site: piece && site !== INSIDE ? siteAt(weights) : site,
      factor: factor / ONE,
      span,
    });
  };
  for (let k = 0; k < SITES_PER_PATCH; k++) {
    for (let step = 1; step <= counts[SITES_PER_PATCH * index + k]; step++) {
      if (k < 3) add([Number(k === 0), Number(k === 1), Number(k === 2)], k, cuts[3]);
      else add(ringPoint(cuts[k - 3], 0, k - 3, step), k, cuts[k - 3]);
    }
  }
  if (plan.dropped[index] || kind === KIND.other_half) return points;
  if (cuts !== kept.cuts || kind !== kept.kind) kept = { cuts, kind, points: pointsWithin(cuts, kind) };
  for (const weights of kept.points) add(weights, INSIDE, cuts[3]);
  return points;
}
