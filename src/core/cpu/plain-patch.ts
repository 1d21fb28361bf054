/**
 * The inside of a triangle that is flat or has Phong or PN smoothing, and is displaced along its normal by one map. It
 * gives what surface.ts and general-displacement.ts do, but allocates nothing, as most meshes spend their time here.
 * Numbers pass through arrays and fields, since V8 allocates each one that a call takes or returns.
 */
import { CLAMPED, wrapTexel } from '../heightfield/wrap.ts';
import { CONTROL } from '../mesh/controls.ts';
import { NO_CREASE } from '../mesh/creases.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { isHalf, kindOf } from '../mesh/quads.ts';
import { slopeReach } from '../settings/displacement-space.ts';
import type { HeightMap } from '../types.ts';
import type { Vec3 } from '../vector.ts';
import { shareProjections } from './general-displacement.ts';
import { bilinear, Heights } from './height.ts';
import type { Job } from './job.ts';
import { PatchSurface, type SurfacePoint } from './surface.ts';

/** V8 keeps an array that starts with fractions as plain doubles. */
export const someVector = (): Vec3 => [0.5, 0.5, 0.5];

const MIDDLE: Vec3 = [0.5, 0.25, 0.25];

export class PlainPatch {
  /** Where it was last placed, before displacement. */
  readonly point: SurfacePoint = { position: someVector(), normal: someVector(), u: 0.5, v: 0.5 };
  /** How that moves with the weights of corners 1 and 2. */
  readonly first = someVector();
  readonly second = someVector();
  /** The controls of its corners, each a position, U, a normal and V. */
  readonly corners = new Float64Array(24);
  /** Where it was last placed: the displacement, its change with U and V, and the length of the blended normals. */
  offset = 0.5;
  slopeU = 0.5;
  slopeV = 0.5;
  normalLength = 0.5;
  isCreased = false;
  private readonly heights?: Heights;
  // Copies, since the shapes of the job's objects do not last from run to run.
  private readonly patches: Uint32Array;
  private readonly controls: Float32Array;
  private readonly data?: HeightMap['data'];
  private readonly width: number = 0;
  private readonly height: number = 0;
  private readonly wrap = CLAMPED;
  private readonly scale: number = 0.5;
  private readonly midLevel: number = 0.5;
  private readonly isFaded: boolean;
  private readonly strength: number = 0.5;
  private readonly isCubic: boolean;
  /** For each edge, the bends at its start and at its end. */
  private readonly bends = new Float64Array(18);
  /** Of the three projections. A map that is laid by UVs is the first. */
  private readonly shares = Float64Array.of(1, 0, 0);
  private readonly isTriplanar: boolean;
  /** The two columns of `mapFromUv`, the offset, 1 for each axis that repeats, and each axis's `slopeReach`. */
  private readonly placement = new Float64Array(10);
  private hasOneNormal = false;
  private readonly isSuited: boolean;

  constructor(
    private readonly job: Job,
    private readonly mesh: PreparedMesh,
  ) {
    const { displacement, smoothing } = job.settings;
    const { vectors = 'none', units = 'object', layers, mask, flatBelow } = displacement ?? {};
    this.isSuited = !(mesh.subdivision || layers || job.stamp) && vectors === 'none' && units === 'object';
    this.isTriplanar = displacement?.mapping === 'triplanar';
    this.heights = displacement && new Heights(displacement);
    this.isFaded = (mask ?? flatBelow) !== undefined;
    [this.patches, this.controls] = [mesh.patches, mesh.controls];
    this.offset = 0;
    this.strength = smoothing?.strength ?? 0;
    this.isCubic = smoothing?.method === 'pn';
    if (!displacement) return;
    const { offset, wrap, map, scale, midLevel } = displacement;
    [this.data, this.width, this.height] = [map.data, map.width, map.height];
    [this.wrap, this.scale, this.midLevel] = [wrap, scale, midLevel];
    const repeats = wrap.map((mode) => Number(mode === 'repeat'));
    this.placement.set([
      ...this.heights!.matrix,
      ...offset,
      ...repeats,
      ...[map.width, map.height].map(slopeReach),
    ]);
  }

  /** Returns whether the patch is of this kind. */
  moveTo(patch: number): boolean {
    const { corners, patches, controls } = this;
    if (!this.isSuited || isHalf(kindOf(patches, patch))) return false;
    for (let k = 0; k < 3; k++) {
      const from = CONTROL.stride * patches[4 * patch + k];
      for (let field = 0; field < 8; field++) corners[8 * k + field] = controls[from + field];
    }
    this.isCreased = (patches[4 * patch + 3] & NO_CREASE) !== NO_CREASE;
    this.hasOneNormal = true;
    for (let axis = 0; axis < 3; axis++) {
      this.first[axis] = corners[8 + axis] - corners[axis];
      this.second[axis] = corners[16 + axis] - corners[axis];
      this.hasOneNormal &&=
        corners[4 + axis] === corners[12 + axis] && corners[4 + axis] === corners[20 + axis];
    }
    if (this.hasOneNormal) this.placeNormal(MIDDLE);
    if (!this.strength) return true;
    const surface = new PatchSurface(this.mesh, patch, this.job.settings);
    for (let k = 0; k < 18; k++) this.bends[k] = surface.bends[(k / 6) | 0][((k / 3) | 0) & 1][k % 3];
    return !surface.isCollapsed;
  }

  /** Sets `point` and its tangents. */
  place(weights: Vec3): void {
    const { corners: c, point } = this;
    const { position } = point;
    const { 0: w, 1: x, 2: y } = weights;
    position[0] = w * c[0] + x * c[8] + y * c[16];
    position[1] = w * c[1] + x * c[9] + y * c[17];
    position[2] = w * c[2] + x * c[10] + y * c[18];
    point.u = w * c[3] + x * c[11] + y * c[19];
    point.v = w * c[7] + x * c[15] + y * c[23];
    if (!this.hasOneNormal) this.placeNormal(weights);
    if (this.strength) this.bend(weights);
  }

  /** Sets `offset` where it was last placed, as `Heights.offsetAt` and `triplanar` give it. */
  sample(): void {
    const { point, shares, isTriplanar, placement: m, width, height, data } = this;
    if (!data) return;
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (shares[axis] === 0) continue;
      const u = isTriplanar ? point.position[axis ? 0 : 2] : point.u;
      const v = isTriplanar ? point.position[axis === 1 ? 2 : 1] : point.v;
      let s = m[0] * u + m[2] * v + m[4];
      let t = m[1] * u + m[3] * v + m[5];
      s -= m[6] * Math.floor(s);
      t -= m[7] * Math.floor(t);
      const x = s * width - 0.5;
      const y = t * height - 0.5;
      let value: number;
      if (x >= 0 && y >= 0 && x < width - 1 && y < height - 1) {
        const below = (Math.imul(y, width) + (x | 0)) | 0;
        const above = (below + width) | 0;
        const across = x - (x | 0);
        const lower = data[below] + (data[below + 1] - data[below]) * across;
        value = lower + (data[above] + (data[above + 1] - data[above]) * across - lower) * (y - (y | 0));
      } else value = bilinear(this.heights!.displacement.map, this.wrap, s, t);
      sum += shares[axis] * (value - this.midLevel);
    }
    this.offset = sum * this.scale;
    if (!this.isFaded) return;
    const heights = this.heights!;
    const { flatBelow } = heights.displacement;
    this.offset *= heights.maskAt(point.u, point.v);
    if (flatBelow !== undefined)
      this.offset *= Math.min(Math.max((point.position[1] - flatBelow) / this.job.view.baseFade, 0), 1);
  }

  /**
   * Sets `offset`, and the slopes that `Heights.slopeAt` gives, for a map that is laid by UVs. Their five samples lie
   * within half a texel, so all are sums of the same 3 by 3 texels.
   */
  sampleWithSlope(): void {
    const { placement: m } = this;
    const { u, v } = this.point;
    const { width, height, wrap, scale, midLevel } = this;
    const data = this.data!;
    const s = m[0] * u + m[2] * v + m[4];
    const t = m[1] * u + m[3] * v + m[5];
    let x = (s - m[6] * Math.floor(s)) * width;
    let y = (t - m[7] * Math.floor(t)) * height;
    let column = x | 0;
    let row = y | 0;
    let left = column - 1;
    let right = column + 1;
    let below = row - 1;
    let above = row + 1;
    if (x >= 1 && y >= 1 && x < width - 1 && y < height - 1) {
      x -= column + 0.5;
      y -= row + 0.5;
    } else {
      const i = Math.floor(x);
      const j = Math.floor(y);
      x -= i + 0.5;
      y -= j + 0.5;
      left = wrapTexel(i - 1, width, wrap[0]) | 0;
      column = wrapTexel(i, width, wrap[0]) | 0;
      right = wrapTexel(i + 1, width, wrap[0]) | 0;
      below = wrapTexel(j - 1, height, wrap[1]) | 0;
      row = wrapTexel(j, height, wrap[1]) | 0;
      above = wrapTexel(j + 1, height, wrap[1]) | 0;
    }
    // The weights of the texels on either side, in the value and in its central difference.
    const toRight = (Math.abs(x) + x) / 2;
    const toLeft = toRight - x;
    const toAbove = (Math.abs(y) + y) / 2;
    const toBelow = toAbove - y;
    const reachX = m[8] * width;
    const reachY = m[9] * height;
    const leanX = (Math.abs(x + reachX) - Math.abs(x - reachX)) / 2;
    const leanY = (Math.abs(y + reachY) - Math.abs(y - reachY)) / 2;

    row = Math.imul(row, width);
    below = Math.imul(below, width);
    above = Math.imul(above, width);
    const middle = data[row + column];
    const west = data[row + left] - middle;
    const east = data[row + right] - middle;
    const south = data[below + column] - middle;
    const north = data[above + column] - middle;
    const southWest = data[below + left] - middle - south - west;
    const southEast = data[below + right] - middle - south - east;
    const northWest = data[above + left] - middle - north - west;
    const northEast = data[above + right] - middle - north - east;
    const down = south + southWest * toLeft + southEast * toRight;
    const up = north + northWest * toLeft + northEast * toRight;
    const back = west + southWest * toBelow + northWest * toAbove;
    const ahead = east + southEast * toBelow + northEast * toAbove;
    this.offset =
      (middle + west * toLeft + east * toRight + down * toBelow + up * toAbove - midLevel) * scale;
    const alongS = (back * (leanX - reachX) + ahead * (leanX + reachX)) * (scale / (2 * m[8]));
    const alongT = (down * (leanY - reachY) + up * (leanY + reachY)) * (scale / (2 * m[9]));
    this.slopeU = alongS * m[0] + alongT * m[1];
    this.slopeV = alongS * m[2] + alongT * m[3];
  }

  /** Writes the point as it was last placed and sampled. */
  displace(into: Vec3): void {
    const { position, normal } = this.point;
    const { offset } = this;
    into[0] = position[0] + offset * normal[0];
    into[1] = position[1] + offset * normal[1];
    into[2] = position[2] + offset * normal[2];
  }

  private bend({ 0: w, 1: x, 2: y }: Vec3): void {
    const { corners: c, bends: b, first, second } = this;
    const { position } = this.point;
    const cubic = this.isCubic ? this.strength : 0;
    const rest = this.strength - cubic;
    for (let axis = 0; axis < 3; axis++) {
      // Each edge's bend is the product of its ends' weights and a linear blend, whose coefficients these are.
      const a0 = b[axis];
      const b0 = b[3 + axis];
      const a1 = b[6 + axis];
      const b1 = b[9 + axis];
      const a2 = b[12 + axis];
      const b2 = b[15 + axis];
      const opposite0 = (a0 + b0) * (rest + (cubic * w) / 2) + cubic * (a0 * x + b0 * y);
      const opposite1 = (a1 + b1) * (rest + (cubic * x) / 2) + cubic * (a1 * y + b1 * w);
      const opposite2 = (a2 + b2) * (rest + (cubic * y) / 2) + cubic * (a2 * w + b2 * x);
      position[axis] += x * y * opposite0 + y * w * opposite1 + w * x * opposite2;
      const byW =
        c[axis] + y * opposite1 + x * opposite2 + cubic * ((x * y * (a0 + b0)) / 2 + w * (y * b1 + x * a2));
      const byX =
        c[8 + axis] +
        w * opposite2 +
        y * opposite0 +
        cubic * ((y * w * (a1 + b1)) / 2 + x * (w * b2 + y * a0));
      const byY =
        c[16 + axis] +
        x * opposite0 +
        w * opposite1 +
        cubic * ((w * x * (a2 + b2)) / 2 + y * (x * b0 + w * a1));
      first[axis] = byX - byW;
      second[axis] = byY - byW;
    }
  }

  private placeNormal({ 0: w, 1: x, 2: y }: Vec3): void {
    const { corners: c } = this;
    const { normal } = this.point;
    const nx = w * c[4] + x * c[12] + y * c[20];
    const ny = w * c[5] + x * c[13] + y * c[21];
    const nz = w * c[6] + x * c[14] + y * c[22];
    const size = (this.normalLength = Math.sqrt(nx * nx + ny * ny + nz * nz));
    normal[0] = size > 1e-4 ? nx / size : c[4];
    normal[1] = size > 1e-4 ? ny / size : c[5];
    normal[2] = size > 1e-4 ? nz / size : c[6];
    if (this.isTriplanar) shareProjections(normal, this.shares);
  }
}
