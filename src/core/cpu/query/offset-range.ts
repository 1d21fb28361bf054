/** Bounds on what a displacement does over a region, by interval arithmetic on the formulas that displace a point. */
import { CLAMPED } from '../../heightfield/wrap.ts';
import { blended, heightRamp, inTile, TILE_SLACK } from '../../settings/layers.ts';
import { mapFromUv } from '../../settings/displacement-space.ts';
import type { ResolvedDisplacement, ResolvedLayer } from '../../settings/resolve.ts';
import type { HeightMap } from '../../types.ts';
import { vec3At, type Vec3 } from '../../vector.ts';
import type { Job } from '../job.ts';
import { colorAt, cornerColors, saturate } from '../layers.ts';
import type { Box } from './boxes.ts';
import { mapRangeOver, type Range } from './map-range.ts';

/** A part of a patch, before it is displaced. */
export interface Footprint {
  patch: number;
  points: { weights: Vec3 }[];
  box: Box;
  us: Range;
  vs: Range;
}

const ordered = (a: number, b: number): Range => (a < b ? [a, b] : [b, a]);
const union = (a: Range, b: Range): Range => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
const saturated = (range: Range): Range => [saturate(range[0]), saturate(range[1])];

/** `shares` is never negative. */
const times = (range: Range, shares: Range): Range => [
  Math.min(range[0] * shares[0], range[0] * shares[1]),
  Math.max(range[1] * shares[0], range[1] * shares[1]),
];

/** The range of `a * x + b * y + c`. */
function linear(a: number, x: Range, b: number, y: Range, c: number): Range {
  const middle = (a * (x[0] + x[1]) + b * (y[0] + y[1])) / 2 + c;
  const reach = (Math.abs(a) * (x[1] - x[0]) + Math.abs(b) * (y[1] - y[0])) / 2;
  return [middle - reach, middle + reach];
}

/** The range of `dot(row, point) + constant` over a box. */
function overBox(box: Box, row: Vec3, constant = 0): Range {
  const inPlane = linear(row[0], [box[0], box[3]], row[1], [box[1], box[4]], constant);
  return linear(1, inPlane, row[2], [box[2], box[5]], 0);
}

export class OffsetRange {
  /** The most texels that the regions have spanned, in any map that is not constant over them. */
  texels = 0;
  private readonly matrices = new WeakMap<ResolvedDisplacement, number[]>();

  constructor(private readonly job: Job) {}

  /** Along the normal, in displacement space. */
  heights(region: Footprint): Range {
    const { displacement } = this.job.settings;
    if (!displacement) return [0, 0];
    const range = displacement.layers
      ? this.ofLayers(displacement.layers, region)
      : this.ofMap(displacement, region);
    return times(range, this.share(displacement, region));
  }

  /** How far apart two of a vector displacement's vectors can be. */
  vectorSpread(region: Footprint): number {
    const displacement = this.job.settings.displacement!;
    const share = this.share(displacement, region);
    const ranges = [0, 1, 2].map((k) => times(this.offsets(displacement, region.us, region.vs, k), share));
    return Math.hypot(...ranges.map(([low, high]) => high - low));
  }

  /** The stamp's level, for points that have been displaced into a box. */
  stampLevels(box: Box): Range {
    const { settings, view } = this.job;
    const [us, vs] = [view.stampU, view.stampV].map((row) => overBox(box, vec3At(row, 0), row[3]));
    if (Math.min(us[1], vs[1]) < 0 || Math.max(us[0], vs[0]) > 1) return [0, 0];
    const map = settings.stamp!.map as HeightMap;
    const [red, alpha] = [0, 3].map((k) => saturated(mapRangeOver(map, CLAMPED, us, vs, k)));
    const inside = times([2 * red[0] - 1, 2 * red[1] - 1], alpha);
    const isInside = Math.min(us[0], vs[0]) >= 0 && Math.max(us[1], vs[1]) <= 1;
    return this.noted(isInside ? inside : union(inside, [0, 0]), map, us, vs);
  }

  private noted(range: Range, { width, height }: HeightMap, across: Range, down: Range): Range {
    if (range[0] < range[1])
      this.texels = Math.max(this.texels, (across[1] - across[0]) * width, (down[1] - down[0]) * height);
    return range;
  }

  private offsets(displacement: ResolvedDisplacement, us: Range, vs: Range, channel = 0): Range {
    const { map, wrap, offset, midLevel, scale } = displacement;
    const { matrices } = this;
    const matrix =
      matrices.get(displacement) ?? matrices.set(displacement, mapFromUv(displacement)).get(displacement)!;
    const across = linear(matrix[0], us, matrix[2], vs, offset[0]);
    const down = linear(matrix[1], us, matrix[3], vs, offset[1]);
    const range = this.noted(mapRangeOver(map, wrap, across, down, channel), map, across, down);
    return ordered((range[0] - midLevel) * scale, (range[1] - midLevel) * scale);
  }

  private ofMap(displacement: ResolvedDisplacement, { us, vs, box }: Footprint): Range {
    if (displacement.mapping === 'uv') return this.offsets(displacement, us, vs);
    const matrix = this.job.view.space.displacementFromObject;
    const [x, y, z] = [0, 1, 2].map((k) => overBox(box, [matrix[k], matrix[4 + k], matrix[8 + k]]));
    const read = (across: Range, down: Range): Range => this.offsets(displacement, across, down);
    return union(union(read(z, y), read(x, z)), read(x, y));
  }

  private share({ mask, flatBelow }: ResolvedDisplacement, { us, vs, box }: Footprint): Range {
    const masked: Range = mask
      ? this.noted(saturated(mapRangeOver(mask, CLAMPED, us, vs)), mask, us, vs)
      : [1, 1];
    if (flatBelow === undefined) return masked;
    const { baseFade } = this.job.view;
    return times(masked, saturated([(box[1] - flatBelow) / baseFade, (box[4] - flatBelow) / baseFade]));
  }

  private ofLayers(layers: ResolvedLayer[], region: Footprint): Range {
    let range: Range = [0, 0];
    for (const layer of layers) {
      const placed = inTile(layer);
      const covered = layer.tile ? tileCover(placed, region) : ([1, 1] as Range);
      if (covered[1] === 0) continue;
      const [slope, intercept] = heightRamp(layer);
      const ramp = saturated(ordered(slope * range[0] + intercept, slope * range[1] + intercept));
      const [least, most] = [this.share(layer, region), this.colors(layer, region), ramp].reduce(
        times,
        covered,
      );
      const own = this.ofMap(placed, region);
      range = [
        Math.min(blended(layer, range[0], own[0], least), blended(layer, range[0], own[0], most)),
        Math.max(blended(layer, range[1], own[1], least), blended(layer, range[1], own[1], most)),
      ];
    }
    return range;
  }

  private colors(layer: ResolvedLayer, { patch, points }: Footprint): Range {
    if (!layer.vertexColor) return [1, 1];
    const colors = cornerColors(this.job.mesh, patch, layer);
    const weights = points.map((point) => point.weights);
    const values = weights.map((corner) => colorAt(colors, corner));
    const size = Math.max(...weights.map((corner) => Math.abs(corner[1] - weights[0][1])));
    const twist = Math.abs(colors[3]) * size ** 2;
    return saturated([Math.min(...values) - twist, Math.max(...values) + twist]);
  }
}

/** Whether all of a region lies in a layer's UDIM tile, and whether any does. */
function tileCover(placed: ResolvedLayer, { us, vs }: Footprint): Range {
  const matrix = mapFromUv(placed);
  const [s, t] = [0, 1].map((k) => linear(matrix[k], us, matrix[2 + k], vs, placed.offset[k]));
  const isAll = Math.min(s[0], t[0]) >= TILE_SLACK && Math.max(s[1], t[1]) <= 1 - TILE_SLACK;
  const isAny = Math.min(s[1], t[1]) >= -TILE_SLACK && Math.max(s[0], t[0]) <= 1 + TILE_SLACK;
  return [Number(isAll), Number(isAny)];
}
