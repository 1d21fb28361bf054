/** The factors that a patch asks for: its edges, opposite corners 0, 1 and 2, then its inside. */
import type { Density } from '../types.ts';
import {
  add,
  addScaled,
  cross,
  dot,
  length,
  scale,
  subtract,
  transformPoint,
  vec3At,
  type Vec3,
} from '../vector.ts';
import type { ResolvedView } from '../view.ts';
import type { StampField } from './stamp.ts';

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

const perEdge = <Corner>([a, b, c]: Corner[], measure: (start: Corner, end: Corner) => number): number[] => [
  measure(b, c),
  measure(c, a),
  measure(a, b),
];

function distanceToSegment(start: Vec3, end: Vec3): number {
  const span = subtract(end, start);
  return length(addScaled(start, span, clamp(-dot(start, span) / dot(span, span) || 0, 0, 1)));
}

function localFactors(density: Extract<Density, { mode: 'local' }>, corners: Vec3[]): number[] {
  const flat = corners.map(([x, , z]): Vec3 => [x, 0, z]);
  const distances = perEdge(flat, distanceToSegment);
  const turns = perEdge(flat, (start, end) => cross(start, end)[1]);
  const within = turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0);
  return [...distances, within ? 0 : Math.min(...distances)].map((distance) => {
    const t = clamp((distance - density.innerRadius) / (density.outerRadius - density.innerRadius), 0, 1);
    return (1 - t * t * (3 - 2 * t)) * density.factor;
  });
}

export function requestFactors(
  density: Density,
  view: ResolvedView,
  patch: number,
  positions: Vec3[],
  stamp?: StampField,
): number[] {
  const corners = positions.map((position) => transformPoint(view.focusFromObject, position));
  switch (density.mode) {
    case 'none':
      return [1, 1, 1, 1];
    case 'fixed':
      return [density.factor, density.factor, density.factor, density.inside ?? density.factor];
    case 'distance': {
      const { factor, minDistance, maxDistance } = density;
      const atCorners = corners.map(
        (corner) => clamp(1 - (length(corner) - minDistance) / (maxDistance - minDistance), 0.01, 1) * factor,
      );
      return [...perEdge(atCorners, (start, end) => (start + end) / 2), mean(atCorners)];
    }
    case 'edge': {
      const edges = perEdge(corners, (start, end) => {
        const distance = view.orthographic ? 1 : Math.max(length(scale(add(start, end), 0.5)), 1e-12);
        return Math.max((length(subtract(end, start)) * view.edgeScale) / distance, 1);
      });
      return [...edges, mean(edges)];
    }
    case 'local': {
      const factors = localFactors(density, corners);
      if (!density.keepTracks || !stamp) return factors;
      const parts = [...[0, 1, 2].map((opposite) => positions.toSpliced(opposite, 1)), positions];
      return factors.map((factor, k) => (stamp.hasTracks(parts[k]) ? density.factor : factor));
    }
    case 'perPatch':
      return Array.from(density.factors.slice(4 * patch, 4 * patch + 4));
  }
}

export const longestEdge = (corners: Vec3[]): number =>
  Math.max(...perEdge(corners, (start, end) => length(subtract(end, start))));

export function outsideView({ planes, bendShare }: ResolvedView, positions: Vec3[]): boolean {
  const bend = bendShare && bendShare * longestEdge(positions);
  return [0, 4, 8, 12].some((at) =>
    positions.every((point) => dot(vec3At(planes, at), point) + planes[at + 3] < -bend),
  );
}
