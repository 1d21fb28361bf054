/** The factors that a patch asks for: its edges, opposite corners 0, 1 and 2, then its inside. */
import { KIND, kindOf, partnerOf } from '../mesh/quads.ts';
import { falloffOf, insideFactors, type DensityOf } from '../settings/density-modes.ts';
import type { ResolvedView } from '../settings/view.ts';
import type { Density } from '../types.ts';
import {
  add,
  addScaled,
  blend,
  cross,
  dot,
  length,
  subtract,
  transformPoint,
  vec3At,
  type Vec3,
} from '../vector.ts';
import { cornersOf, hullOf, type Job } from './job.ts';

export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

export const perEdge = <Corner>(
  [a, b, c]: Corner[],
  measure: (start: Corner, end: Corner) => number,
): number[] => [measure(b, c), measure(c, a), measure(a, b)];

export function distanceToSegment(start: Vec3, end: Vec3): number {
  const span = subtract(end, start);
  return length(addScaled(start, span, clamp(-dot(start, span) / dot(span, span) || 0, 0, 1)));
}

export const falloffShare = (density: Density, away: number): number => falloffOf(density)!.shareAt(away);

export const distanceShare = (density: DensityOf<'distance'>, away: number): number =>
  Math.max(falloffShare(density, away), 0.01);

/** How many times the density's length in pixels goes into one world unit. */
export const segmentsPerUnit = (view: ResolvedView, away: number): number =>
  view.edgeScale / (view.orthographic ? 1 : Math.max(away, 1e-12));

function localFactors(density: DensityOf<'local'>, corners: Vec3[]): number[] {
  const flat = corners.map(([x, , z]): Vec3 => [x, 0, z]);
  const distances = perEdge(flat, distanceToSegment);
  const turns = perEdge(flat, (start, end) => cross(start, end)[1]);
  const within = turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0);
  return [...distances, within ? 0 : Math.min(...distances)].map(
    (away) => falloffShare(density, away) * density.factor,
  );
}

export function requestFactors(
  { settings: { density }, view, stamp, givenFactors }: Job,
  patch: number,
  positions: Vec3[],
): number[] {
  const corners = positions.map((position) => transformPoint(view.focusFromObject, position));
  switch (density.mode) {
    case 'none':
    case 'adaptive':
    case 'tolerance':
      return [1, 1, 1, 1];
    case 'fixed':
      return [density.factor, density.factor, density.factor, insideFactors(density)[0]];
    case 'distance': {
      const atCorners = corners.map((corner) => distanceShare(density, length(corner)) * density.factor);
      return [...perEdge(atCorners, (start, end) => (start + end) / 2), mean(atCorners)];
    }
    case 'length':
    case 'edge': {
      const edges = perEdge(corners, (start, end) =>
        Math.max(length(subtract(end, start)) * segmentsPerUnit(view, length(add(start, end)) / 2), 1),
      );
      return [...edges, mean(edges)];
    }
    case 'local': {
      const factors = localFactors(density, corners);
      if (!density.keepTracks || !stamp) return factors;
      const parts = [...[0, 1, 2].map((opposite) => positions.toSpliced(opposite, 1)), positions];
      return factors.map((factor, k) => (stamp.hasTracks(parts[k]) ? density.factor : factor));
    }
    case 'perPatch':
      return Array.from(givenFactors!.slice(4 * patch, 4 * patch + 4));
  }
}

export const edgeLengths = (corners: Vec3[]): number[] =>
  perEdge(corners, (start, end) => length(subtract(end, start)));

/** Whether the points, and all within `reach` of them, are beyond one of the padded planes. */
export const outsideView = ({ planes }: ResolvedView, points: Vec3[], reach: number): boolean =>
  planes.some(Boolean) &&
  [0, 4, 8, 12].some((at) =>
    points.every((point) => dot(vec3At(planes, at), point) + planes[at + 3] < -reach),
  );

/** Whether a patch is out of view, or the part of it between the corners with these weights. */
export function isPatchOutside(job: Job, patch: number, part?: Vec3[]): boolean {
  const { mesh, view } = job;
  if (!view.planes.some(Boolean)) return false;
  const hull = hullOf(mesh, patch);
  if (mesh.subdivision) return outsideView(view, hull, 0);
  return outsideView(view, part?.map((weights) => blend(hull, weights)) ?? hull, extraReach(job, patch));
}

/** How far a patch can lie from its corners' triangle, beyond the planes' padding. */
function extraReach({ mesh, view }: Job, patch: number): number {
  const kind = kindOf(mesh.patches, patch);
  if (kind === KIND.triangle)
    return view.bendShare && view.bendShare * Math.max(...edgeLengths(cornersOf(mesh, patch)));
  const [[a, b, c], other] = [patch, partnerOf(patch, kind)].map((half) => cornersOf(mesh, half));
  const twist = length(subtract(add(a, other[0]), add(b, c)));
  return view.bendShare * Math.max(...edgeLengths([a, b, c]), ...edgeLengths(other)) + twist / 4;
}
