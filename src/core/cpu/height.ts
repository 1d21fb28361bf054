/** Samples height maps, plain and prefiltered. gpu/shaders/height.wgsl and mips.wgsl do the same on the GPU. */
import { mipsOf } from '../heightfield/mips.ts';
import { CLAMPED, wrapTexel, type Wraps } from '../heightfield/wrap.ts';
import { mapFromUv, slopeReach } from '../settings/displacement-space.ts';
import type { ResolvedDisplacement } from '../settings/resolve.ts';
import type { HeightMap, Wrap } from '../types.ts';

/** The texel for `index + 1`, given that for `index`. Away from the borders, that takes no division. */
const nextTexel = (index: number, texel: number, size: number, wrap: Wrap): number =>
  texel + 1 < size && (texel === index || wrap === 'repeat') ? texel + 1 : wrapTexel(index + 1, size, wrap);

/** One channel of a map, between its texel centres. */
export function bilinear(
  { width, height, data }: HeightMap,
  wrap: Wraps,
  u: number,
  v: number,
  channel = 0,
): number {
  const channels = data.length / (width * height);
  const x = u * width - 0.5;
  const y = v * height - 0.5;
  const column = Math.floor(x);
  const row = Math.floor(y);
  const left = wrapTexel(column, width, wrap[0]);
  const bottom = wrapTexel(row, height, wrap[1]);
  const right = nextTexel(column, left, width, wrap[0]);
  const below = width * bottom;
  const above = width * nextTexel(row, bottom, height, wrap[1]);
  const a = data[channels * (below + left) + channel];
  const c = data[channels * (above + left) + channel];
  const lower = a + (data[channels * (below + right) + channel] - a) * (x - column);
  const upper = c + (data[channels * (above + right) + channel] - c) * (x - column);
  return lower + (upper - lower) * (y - row);
}

/** A displacement's map, by the mesh's UVs. */
export class Heights {
  readonly matrix: number[];
  /** The mip level at which the map is read. */
  mipLevel = 0;

  constructor(readonly displacement: ResolvedDisplacement) {
    this.matrix = mapFromUv(displacement);
  }

  /** `du` and `dv` are in the map's own coordinates. */
  offsetAt(u: number, v: number, channel = 0, du = 0, dv = 0): number {
    const { map, wrap, scale, midLevel, offset } = this.displacement;
    const s = this.matrix[0] * u + this.matrix[2] * v + offset[0];
    const t = this.matrix[1] * u + this.matrix[3] * v + offset[1];
    const sharp = this.mipLevel >= 1 ? 0 : bilinear(map, wrap, s + du, t + dv, channel);
    if (this.mipLevel === 0) return (sharp - midLevel) * scale;
    const blurred = fromMips(map, wrap, this.mipLevel, s + du, t + dv, channel);
    return (blurred + Math.max(1 - this.mipLevel, 0) * sharp - midLevel) * scale;
  }

  /** The offset's change per unit of U and of V. Central differences stay continuous where the bilinear slope jumps. */
  slopeAt(u: number, v: number): [number, number] {
    const du = slopeReach(this.displacement.map.width);
    const dv = slopeReach(this.displacement.map.height);
    const s = (this.offsetAt(u, v, 0, du, 0) - this.offsetAt(u, v, 0, -du, 0)) / (2 * du);
    const t = (this.offsetAt(u, v, 0, 0, dv) - this.offsetAt(u, v, 0, 0, -dv)) / (2 * dv);
    return [s * this.matrix[0] + t * this.matrix[1], s * this.matrix[2] + t * this.matrix[3]];
  }

  maskAt(u: number, v: number): number {
    const { mask } = this.displacement;
    return mask ? Math.min(Math.max(bilinear(mask, CLAMPED, u, v), 0), 1) : 1;
  }
}

const splineShare = (t: number, k: number): number =>
  k === 0 ? 0.5 + t * (1 - t) : (k < 0 ? (1 - t) * (1 - t) : t * t) / 2;

/** A quadratic B-spline has a continuous slope. Bilinear filtering would flicker as vertices slide over texel borders. */
function splineAt(
  { width, height, data }: HeightMap,
  wrap: Wraps,
  u: number,
  v: number,
  channel: number,
): number {
  const channels = data.length / (width * height);
  const column = Math.floor(u * width);
  const row = Math.floor(v * height);
  const x = u * width - column;
  const y = v * height - row;
  const left = channels * wrapTexel(column - 1, width, wrap[0]);
  const middle = channels * wrapTexel(column, width, wrap[0]);
  const right = channels * wrapTexel(column + 1, width, wrap[0]);
  let sum = 0;
  for (let j = -1; j <= 1; j++) {
    const first = channels * width * wrapTexel(row + j, height, wrap[1]) + channel;
    sum +=
      splineShare(y, j) *
      (splineShare(x, -1) * data[first + left] +
        splineShare(x, 0) * data[first + middle] +
        splineShare(x, 1) * data[first + right]);
  }
  return sum;
}

/** The part of the result that comes from the mips. Below level 1, the map itself makes up the rest. */
function fromMips(
  map: HeightMap,
  wrap: Wraps,
  mipLevel: number,
  u: number,
  v: number,
  channel: number,
): number {
  const mips = mipsOf(map);
  const level = Math.min(mipLevel, mips.coarser.length + 1);
  let sum = 0;
  for (let near = Math.max(Math.floor(level), 1); near < level + 1; near++) {
    sum +=
      (1 - Math.abs(level - near)) * splineAt(near > 1 ? mips.coarser[near - 2] : mips, wrap, u, v, channel);
  }
  return sum;
}
