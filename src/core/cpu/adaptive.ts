/** The least factors that keep a piece within the allowed error. gpu/shaders/adaptive.wgsl does the same on the GPU. */
import { ERROR_SLACK, LONGEST_SEGMENT } from '../heightfield/error-pyramid.ts';
import { CLAMPED } from '../heightfield/wrap.ts';
import { mapPoints } from '../settings/displacement-space.ts';
import { WHOLE_SPACING } from '../settings/layers.ts';
import { length, multiply, transformDirection, vec3At, type Vec3 } from '../vector.ts';
import { edgeLengths, segmentsPerUnit } from './density.ts';
import { transformNormal } from './general-displacement.ts';
import type { Job } from './job.ts';
import { errorAt, greatestOver } from './pyramid.ts';
import { distanceToTriangle, inFocus, texelLengths, type Shape } from './shape.ts';

/** The world distance between the triangles and the surface, when a segment is this share of an edge. */
type ErrorSource = (segment: number) => number;

/** The world length of an offset of 1. */
export function displacementStretch({ settings, view }: Job, normals: Vec3[]): number {
  const {
    focusFromObject,
    space: { objectFromDisplacement },
  } = view;
  const { vectors = 'none', units } = settings.displacement ?? {};
  if (vectors !== 'none') {
    const toWorld = multiply(focusFromObject, objectFromDisplacement);
    return Math.hypot(...[0, 4, 8].flatMap((column) => vec3At(toWorld, column)));
  }
  let longest = 0;
  for (const normal of normals) {
    const offset =
      units === 'world'
        ? transformDirection(objectFromDisplacement, transformNormal(objectFromDisplacement, normal))
        : normal;
    longest = Math.max(longest, length(transformDirection(focusFromObject, offset)));
  }
  return longest;
}

/** The error that a triangle counts as having. Evenness moves it towards a quarter of its size, and never lowers it. */
export function evened({ settings: { density } }: Job, error: number, size: number): number {
  if (density.mode !== 'adaptive' || !density.evenness) return error;
  const least = Math.max(error, 1e-20);
  return least * Math.max(size / (4 * least), 1) ** density.evenness;
}

const longest = (lengths: number[]): number => LONGEST_SEGMENT * Math.max(...lengths);

const heightTexels = (job: Job, shape: Shape): number[] =>
  shape.layers ? [0, 1, 2].map(() => WHOLE_SPACING / LONGEST_SEGMENT) : texelLengths(job, shape);

function mapErrors(job: Job, shape: Shape, stretch: number): ErrorSource[] {
  const { displacement } = job.settings;
  if (!displacement) return [];
  const source =
    (errors: number[], lengths: number[], height: number): ErrorSource =>
    (segment) =>
      height * stretch * errorAt(errors, longest(lengths) * segment);
  const { map, wrap, scale, mask } = displacement;
  const heights = shape.layers
    ? source(shape.layers.errors, heightTexels(job, shape), 1)
    : source(
        greatestOver(map, wrap, mapPoints(displacement, shape.uvs)),
        heightTexels(job, shape),
        Math.abs(scale),
      );
  if (!mask) return [heights];
  const lengths = edgeLengths(shape.uvs.map(([u, v]) => [u * mask.width, v * mask.height, 0]));
  return [heights, source(greatestOver(mask, CLAMPED, shape.uvs), lengths, job.view.displacementPadding)];
}

function trackErrors({ stamp, view }: Job, { lifted }: Shape): ErrorSource[] {
  if (!stamp) return [];
  const height = length(transformDirection(view.focusFromObject, view.stampLift));
  const [depth, bend] = stamp.tracksUnder(lifted);
  const texels = longest(edgeLengths(lifted.map((point) => stamp.texelOf(point))));
  return [
    (segment) => height * Math.min(2 * depth, bend * texels * segment * Math.max((texels * segment) / 2, 1)),
  ];
}

export function adaptiveFactors(job: Job, shape: Shape): number[] {
  const corners = inFocus(job, shape.lifted);
  const worldLengths = edgeLengths(corners);
  const stretch = displacementStretch(job, shape.normals);
  const nearest = distanceToTriangle(corners);
  const allowed =
    ERROR_SLACK / segmentsPerUnit(job.view, Math.max(nearest - shape.radius * stretch, nearest / 4));
  // Triangles slope down to a border that another part holds, and are as far from that step as they are long.
  const border: ErrorSource = (segment) =>
    Math.min(shape.step * stretch, Math.max(...worldLengths) * segment);
  const sources = [border, ...mapErrors(job, shape, stretch), ...trackErrors(job, shape)];
  // A prefiltered map has nothing finer than the allowed error, so shorter segments would show no more.
  const span = job.settings.displacement?.prefilter ? Math.max(...worldLengths) : Infinity;

  // The error falls as the factor rises, so halving finds the factor's logarithm.
  let exponent = 0;
  for (let step = 8; step > 1 / 2048; step /= 2) {
    const segment = 2 ** (-exponent - step);
    const error = sources.reduce(
      (sum, source) => sum + source(segment),
      (shape.curvature * segment * segment) / 6,
    );
    if (evened(job, Math.min(error, span * segment), Math.max(...worldLengths) * segment) > allowed)
      exponent += step;
  }
  // Just above 1, a fractional pattern's segments are longer than their share.
  const factor = 2 ** exponent + Math.min(2 ** exponent - 1, 0.5);

  const [inWorld, inMap] = [
    worldLengths,
    job.settings.displacement ? heightTexels(job, shape) : [0, 0, 0],
  ].map((lengths) => lengths.map((edge) => edge / Math.max(...lengths, 1e-30)));
  return [...inWorld.map((share, k) => Math.max(Math.max(share, inMap[k]) * factor, 1)), factor];
}
