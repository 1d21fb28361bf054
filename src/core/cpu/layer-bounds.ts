/**
 * Bounds on a layered height over one piece. gpu/passes/split/measure-layer.wgsl does the same on the GPU.
 *
 * A function's *error* is how far triangles depart from it, and its *swing* how much it changes over one of them. The
 * errors of a sum add up. A product also misses by a quarter of the product of the swings (Grüss's inequality), and a
 * kink by a quarter of the swing across it; a third allows for the pattern's longest segments. So a ramp under a linear
 * mask is cut, although neither has any error of its own.
 */
import { LONGEST_SEGMENT, SPACING_COUNT } from '../heightfield/error-pyramid.ts';
import { CLAMPED } from '../heightfield/wrap.ts';
import { mapPoints } from '../settings/displacement-space.ts';
import { blended, heightRamp, inTile, WHOLE_SPACING } from '../settings/layers.ts';
import type { ResolvedLayer } from '../settings/resolve.ts';
import { blend, dot, transformPoint, type Vec3 } from '../vector.ts';
import { edgeLengths } from './density.ts';
import type { Job } from './job.ts';
import { colorAt, cornerColors, saturate, tileAt } from './layers.ts';
import { spansOf } from './pieces.ts';
import { errorAt, greatestOver } from './pyramid.ts';
import { surfaceOf } from './quad.ts';
import { mapRange, texelLengths, type LayerBounds } from './shape.ts';
import type { Corners } from './surface.ts';

interface Piece extends Pick<Corners, 'positions' | 'uvs'> {
  patch: number;
  weights: Vec3[];
}

/** The error that clamping at 0 adds. */
const kink = (low: number, high: number, swing: number): number =>
  Math.max(Math.min(swing / 3, -low, high), 0);
const ordered = (ends: number[]): number[] => [Math.min(...ends), Math.max(...ends)];
const longestSegment = (lengths: number[]): number => LONGEST_SEGMENT * Math.max(...lengths);

function withLayer(job: Job, piece: Piece, bounds: LayerBounds, layer: ResolvedLayer): LayerBounds {
  const { patch, weights, positions, uvs } = piece;
  const { tile, mask, blend: mode } = layer;
  const reached = tile ? uvs.map((uv) => tileAt(job.mesh, patch, layer, uv)) : [];
  const tiles = tile?.map((_, axis) => ordered(reached.map((place) => place[axis]))) ?? [];
  if (tiles.some(([first, last], axis) => tile![axis] < first || tile![axis] > last)) return bounds;
  // At a tile's border the height may step, and triangles are then as far from the step as they are long.
  const crosses = tiles.some(([first, last]) => first !== last);
  const longest = Math.max(
    ...edgeLengths(positions.map((point) => transformPoint(job.view.space.displacementFromObject, point))),
  );

  const placed = inTile(layer);
  const below = bounds.range;
  const own = ordered(mapRange(placed, uvs));
  const ownErrors = greatestOver(layer.map, layer.wrap, mapPoints(placed, uvs));
  const ownTexels = longestSegment(texelLengths(job, piece, placed));
  const masked = mask ? greatestOver(mask, CLAMPED, uvs) : [...new Array(SPACING_COUNT).fill(0), -1, 1];
  const maskTexels = mask
    ? longestSegment(edgeLengths(uvs.map(([u, v]) => [u * mask.width, v * mask.height, 0])))
    : 0;
  const colors = cornerColors(job.mesh, patch, layer);
  const color = ordered(weights.map((corner) => colorAt(colors, corner)));
  const twist = (Math.abs(colors[3]) * spansOf(weights)[3] ** 2) / 3;

  // The weight is a product of three: the mask, the colour and the ramp.
  const [slope, intercept] = heightRamp(layer);
  const ramp = ordered(below.map((height) => slope * height + intercept));
  const low = [-masked[SPACING_COUNT], color[0] - twist, ramp[0]];
  const high = [masked[SPACING_COUNT + 1], color[1] + twist, ramp[1]];
  const [bottom, top] = [low.map(saturate), high.map(saturate)];
  const others: Vec3 = [top[1] * top[2], top[2] * top[0], top[0] * top[1]];
  const [least, most] = [crosses ? 0 : bottom[0] * bottom[1] * bottom[2], top[0] * others[0]];
  // What the layer changes at a weight of 1.
  const gap = mode === 'add' ? own : [own[0] - below[1], own[1] - below[0]];
  const change = mode === 'max' ? gap.map((end) => Math.max(end, 0)) : gap;
  const reach = Math.max(-change[0], change[1]);

  // The height below, the layer's own, the mask and the colour.
  let swings = [below[1] - below[0], own[1] - own[0], high[0] - low[0], high[1] - low[1]];
  const errors: number[] = [];
  for (let entry = SPACING_COUNT - 1; entry >= 0; entry--) {
    const segment = 2 ** entry / WHOLE_SPACING;
    const missed = [
      bounds.errors[entry],
      Math.abs(layer.scale) * errorAt(ownErrors, ownTexels * segment),
      errorAt(masked, maskTexels * segment),
      twist * segment * segment,
    ];
    const [raw, rawErrors] = [swings, missed].map((of) => [of[2], of[3], Math.abs(slope) * of[0]]);
    const factorSwings = raw.map((swing, k) => Math.min(swing, top[k] - bottom[k])) as Vec3;
    const factorErrors = raw.map((swing, k) =>
      Math.min(
        rawErrors[k] + kink(low[k], high[k], swing) + kink(low[k] - 1, high[k] - 1, swing),
        top[k] - bottom[k],
      ),
    ) as Vec3;
    const [a, b, c] = factorSwings;
    const weightError = dot(factorErrors, others) + (a * b + b * c + c * a) / 3;
    const swing = Math.min(swings[1] + (mode === 'add' ? 0 : swings[0]), change[1] - change[0]);
    const added =
      mode === 'max' ? Math.min(missed[1] + kink(gap[0], gap[1], swings[0] + swings[1]), reach) : missed[1];
    errors[entry] =
      (mode === 'mix' ? 1 - least : 1) * missed[0] +
      most * added +
      reach * weightError +
      (dot(factorSwings, others) * swing) / 3 +
      (crosses ? Math.min(most * reach, longest * segment) : 0);
    // Over half the length, a function swings by half as much as its chord, and by its error to either side.
    swings = swings.map((value, k) => Math.min(value, value / 2 + 2 * missed[k]));
  }
  const ends = [0, 1].flatMap((end) =>
    [least, most].map((weight) => blended(layer, below[end], own[end], weight)),
  );
  return { errors, range: ordered(ends) };
}

/** Absent without layers, and where given factors leave the GPU no binding for them. */
export function layerBounds(job: Job, patch: number, weights: Vec3[]): LayerBounds | undefined {
  const { displacement, density } = job.settings;
  if (!displacement?.layers || density.mode === 'perPatch') return undefined;
  const surface = surfaceOf(job.measured, patch, job.settings);
  const [positions, uvs] = (['positions', 'uvs'] as const).map((key) =>
    weights.map((corner) => blend(surface(corner).corners[key], corner)),
  );
  return displacement.layers.reduce<LayerBounds>(
    (bounds, layer) => withLayer(job, { patch, weights, positions, uvs }, bounds, layer),
    { errors: new Array(SPACING_COUNT).fill(0), range: [0, 0] },
  );
}
