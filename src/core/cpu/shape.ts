/**
 * Where a piece of the smoothed, displaced surface lies, and how it curves. gpu/shaders/shape.wgsl does the same
 * on the GPU.
 */
import { SPACING_COUNT } from '../heightfield/error-pyramid.ts';
import { NO_CREASE } from '../mesh/creases.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { isHalf, kindOf } from '../mesh/quads.ts';
import { mapFromUv, mapPoints } from '../settings/displacement-space.ts';
import { hasGeneralDisplacement, type ResolvedDisplacement } from '../settings/resolve.ts';
import {
  addScaled,
  cross,
  dot,
  length,
  scale,
  subtract,
  transformDirection,
  transformPoint,
  type Vec3,
} from '../vector.ts';
import { distanceToSegment, edgeLengths, perEdge } from './density.ts';
import type { Job } from './job.ts';
import { greatestOver } from './pyramid.ts';
import { surfaceOf } from './quad.ts';
import { INSIDE, type Corners, type SurfacePoint } from './surface.ts';

/** Its corners are those before displacement, in object space. */
export interface Shape extends Corners {
  /** The corners at the middle of the piece's heights. All of it lies within `radius` of their triangle. */
  lifted: Vec3[];
  radius: number;
  /** The greatest second derivative along an edge, in the world. */
  curvature: number;
  /** How far the piece may lie from a border that another part holds. 0 where it has none. */
  step: number;
  layers?: LayerBounds;
}

/** Over a piece, the least and greatest height of the layers together, and their errors as a pyramid's cell has them. */
export interface LayerBounds {
  range: number[];
  errors: number[];
}

/** What is known of a piece besides its place. */
export interface PieceFacts {
  layers?: LayerBounds;
  isHeld: boolean;
}

/** The lengths of a triangle's edges in the height map's texels. */
export function texelLengths(
  { settings, view }: Job,
  { positions, uvs }: Pick<Corners, 'positions' | 'uvs'>,
  displacement = settings.displacement!,
): number[] {
  const { width, height } = displacement.map;
  if (displacement.mapping === 'uv')
    return edgeLengths(mapPoints(displacement, uvs).map(([s, t]) => [s * width, t * height, 0]));
  const [a, b, c, d] = mapFromUv(displacement);
  const perUnit = Math.max(Math.hypot(a * width, b * height), Math.hypot(c * width, d * height));
  return edgeLengths(
    positions.map((position) => transformPoint(view.space.displacementFromObject, scale(position, perUnit))),
  );
}

/** The offsets of the map's lowest and highest values over a triangle. */
export function mapRange(displacement: ResolvedDisplacement, uvs: Vec3[]): number[] {
  const points = mapPoints(displacement, uvs);
  const margin = displacement.prefilter ? Math.max(...edgeLengths(points)) / 2 : 0;
  const [depth, top] = greatestOver(displacement.map, displacement.wrap, points, margin).slice(SPACING_COUNT);
  return [-depth, top].map((height) => (height - displacement.midLevel) * displacement.scale);
}

/** The middle of the offsets along the normal, and how far a point can be from that. */
function offsetRange(
  { settings, view }: Job,
  uvs: Vec3[],
  isCreased: boolean,
  layers?: LayerBounds,
): [number, number] {
  const { displacement } = settings;
  if (!displacement || hasGeneralDisplacement(settings) || (displacement.layers && !layers))
    return [0, view.displacementPadding];
  const [low, high] = layers?.range ?? mapRange(displacement, uvs);
  return isCreased
    ? [0, Math.max(Math.abs(low), Math.abs(high))]
    : [(low + high) / 2, Math.abs(high - low) / 2];
}

/** A cubic's second derivative at its first point, from four that are evenly spaced. */
const secondDerivative = (points: Vec3[]): Vec3 =>
  points.reduce((sum, point, i) => addScaled(sum, point, [18, -45, 36, -9][i]), [0, 0, 0]);

export function shapeOf(
  job: Job,
  mesh: PreparedMesh,
  patch: number,
  weights: Vec3[],
  { layers, isHeld }: PieceFacts,
): Shape {
  const surface = surfaceOf(mesh, patch, job.settings);
  const pointAt = (at: Vec3): SurfacePoint => surface(at).at(at, INSIDE);
  const corners = weights.map(pointAt);
  // Most grounds are flat triangles with one normal, which have no curve to sample.
  const isFlat =
    !job.settings.smoothing &&
    !isHalf(kindOf(mesh.patches, patch)) &&
    surface(weights[0]).corners.normals.every((normal, _, [first]) => length(subtract(normal, first)) === 0);
  const samples = (isFlat ? [] : weights).flatMap((start, k) =>
    [0, 1, 2].map((step) =>
      step ? pointAt(addScaled(start, subtract(weights[(k + 1) % 3], start), step / 3)) : corners[k],
    ),
  );
  const uvs = corners.map(({ u, v }): Vec3 => [u, v, 0]);
  const [middle, reach] = offsetRange(
    job,
    uvs,
    (mesh.patches[4 * patch + 3] & NO_CREASE) !== NO_CREASE,
    layers,
  );
  const step = isHeld ? Math.abs(middle) + reach + job.view.borderReach! : 0;

  // A cubic curves most at one of its ends. Differences within the positions' rounding are no curve.
  let [bow, curvature] = [0, 0];
  for (let end = 0; end < 6 && !isFlat; end++) {
    const along = [0, 1, 2, 3].map((step) => samples[(3 * (end >> 1) + (end & 1 ? 3 - step : step)) % 9]);
    const curve = secondDerivative(along.map(({ position }) => position)).map((bend, axis) => {
      const noise = 3e-5 * (Math.abs(along[0].position[axis]) + Math.abs(along[3].position[axis]));
      return Math.sign(bend) * Math.max(Math.abs(bend) - noise, 0);
    }) as Vec3;
    const turn = scale(secondDerivative(along.map(({ normal }) => normal)), Math.abs(middle) + reach);
    const [curved, turned] = [curve, turn].map((part) =>
      length(transformDirection(job.view.focusFromObject, part)),
    );
    bow = Math.max(bow, length(curve) + length(turn));
    curvature = Math.max(curvature, curved + turned);
  }
  return {
    positions: corners.map(({ position }) => position),
    normals: corners.map(({ normal }) => normal),
    uvs,
    lifted: corners.map(({ position, normal }) => addScaled(position, normal, middle)),
    radius: reach + step + bow / 4,
    curvature,
    step,
    layers,
  };
}

export const inFocus = ({ view }: Job, points: Vec3[]): Vec3[] =>
  points.map((point) => transformPoint(view.focusFromObject, point));

/** The distance from the origin to the triangle. */
export function distanceToTriangle(corners: Vec3[]): number {
  const normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
  const within = perEdge(corners, (start, end) => dot(cross(start, end), normal)).every((turn) => turn > 0);
  return within
    ? Math.abs(dot(corners[0], normal)) / length(normal)
    : Math.min(...perEdge(corners, distanceToSegment));
}
