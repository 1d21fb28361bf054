/**
 * The inside of a triangle that is not smoothed, and is displaced along its normal by one map. It gives what surface.ts
 * and general-displacement.ts do, but allocates nothing, as terrains and CAD parts spend most of their time here.
 */
import { CONTROL } from '../mesh/controls.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { isHalf, kindOf } from '../mesh/quads.ts';
import { slopeReach } from '../settings/displacement-space.ts';
import type { Vec3 } from '../vector.ts';
import { shareProjections } from './general-displacement.ts';
import { bilinear, Heights } from './height.ts';
import type { Job } from './job.ts';
import type { SurfacePoint } from './surface.ts';

export class FlatPatch {
  /** Where it was last placed, before displacement. */
  readonly point: SurfacePoint = { position: [0.5, 0.5, 0.5], normal: [0.5, 0.5, 0.5], u: 0.5, v: 0.5 };
  /** The controls of its corners, each a position, U, a normal and V. */
  readonly corners = new Float64Array(24);
  /** Where it was last placed: the displacement, and the length of the blended normals. */
  offset = 0;
  normalLength = 0.5;
  private readonly heights?: Heights;
  /** Of the three projections. A map that is laid by UVs is the first. */
  private readonly shares = Float64Array.of(1, 0, 0);
  private readonly isTriplanar: boolean;
  /** With the offset as a third column. */
  private readonly mapFromUv = new Float64Array(6);
  /** For each axis of the map, 1 or 0. */
  private readonly repeats = new Float64Array(2);
  private hasOneNormal = false;
  private readonly isSuited: boolean;

  constructor(
    private readonly job: Job,
    private readonly mesh: PreparedMesh,
  ) {
    const { displacement, smoothing, groups } = job.settings;
    const { vectors = 'none', units = 'object', layers } = displacement ?? {};
    this.isSuited = !(smoothing || groups || layers || job.stamp) && vectors === 'none' && units === 'object';
    this.isTriplanar = displacement?.mapping === 'triplanar';
    this.heights = displacement && new Heights(displacement);
    if (!displacement) return;
    this.mapFromUv.set([...this.heights!.matrix, ...displacement.offset]);
    this.repeats.set(displacement.wrap.map((wrap) => Number(wrap === 'repeat')));
  }

  /** Returns whether the patch is of this kind. */
  moveTo(patch: number): boolean {
    const { patches, controls } = this.mesh;
    const { corners } = this;
    for (let k = 0; k < 3; k++) {
      const from = CONTROL.stride * patches[4 * patch + k];
      for (let field = 0; field < 8; field++) corners[8 * k + field] = controls[from + field];
    }
    this.hasOneNormal = true;
    for (let k = 4; k < 7; k++)
      this.hasOneNormal &&= corners[k] === corners[8 + k] && corners[k] === corners[16 + k];
    this.placeNormal(0, 0);
    return this.isSuited && !isHalf(kindOf(patches, patch));
  }

  /** Writes the displaced point at these weights for corners 1 and 2, and sets `point`. */
  locate(x: number, y: number, into: Vec3): void {
    const { corners: c, point, heights } = this;
    const { position, normal } = point;
    const w = 1 - x - y;
    position[0] = w * c[0] + x * c[8] + y * c[16];
    position[1] = w * c[1] + x * c[9] + y * c[17];
    position[2] = w * c[2] + x * c[10] + y * c[18];
    point.u = w * c[3] + x * c[11] + y * c[19];
    point.v = w * c[7] + x * c[15] + y * c[23];
    if (!this.hasOneNormal) this.placeNormal(x, y);

    if (heights) {
      const { mask, flatBelow } = heights.displacement;
      this.placeOffset(heights);
      if (mask) this.offset *= heights.maskAt(point.u, point.v);
      if (flatBelow !== undefined)
        this.offset *= Math.min(Math.max((position[1] - flatBelow) / this.job.view.baseFade, 0), 1);
    }
    const { offset } = this;
    into[0] = position[0] + offset * normal[0];
    into[1] = position[1] + offset * normal[1];
    into[2] = position[2] + offset * normal[2];
  }

  /** Writes what `Heights.slopeAt` gives where it was last placed, for a map that is laid by UVs. It spoils `offset`. */
  slopeInto(into: Vec3): void {
    const { mapFromUv: matrix } = this;
    const heights = this.heights!;
    const { map, offset } = heights.displacement;
    for (let axis = 0; axis < 2; axis++) {
      const reach = slopeReach(axis ? map.height : map.width);
      matrix[4 + axis] = offset[axis] + reach;
      this.placeOffset(heights);
      const ahead = this.offset;
      matrix[4 + axis] = offset[axis] - reach;
      this.placeOffset(heights);
      matrix[4 + axis] = offset[axis];
      into[axis] = (ahead - this.offset) / (2 * reach);
    }
    const { 0: s, 1: t } = into;
    into[0] = s * matrix[0] + t * matrix[1];
    into[1] = s * matrix[2] + t * matrix[3];
  }

  /** What `Heights.offsetAt` and `triplanar` give. Calling them would allocate each number that they take and return. */
  private placeOffset({ displacement }: Heights): void {
    const { point, shares, isTriplanar, mapFromUv: matrix, repeats } = this;
    const { width, height, data } = displacement.map;
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (shares[axis] === 0) continue;
      const u = isTriplanar ? point.position[axis ? 0 : 2] : point.u;
      const v = isTriplanar ? point.position[axis === 1 ? 2 : 1] : point.v;
      let s = matrix[0] * u + matrix[2] * v + matrix[4];
      let t = matrix[1] * u + matrix[3] * v + matrix[5];
      s -= repeats[0] * Math.floor(s);
      t -= repeats[1] * Math.floor(t);
      const x = s * width - 0.5;
      const y = t * height - 0.5;
      let value: number;
      if (x >= 0 && y >= 0 && x < width - 1 && y < height - 1) {
        const below = (Math.imul(y, width) + (x | 0)) | 0;
        const above = (below + width) | 0;
        const across = x - (x | 0);
        const lower = data[below] + (data[below + 1] - data[below]) * across;
        value = lower + (data[above] + (data[above + 1] - data[above]) * across - lower) * (y - (y | 0));
      } else value = bilinear(displacement.map, displacement.wrap, s, t);
      sum += shares[axis] * (value - displacement.midLevel);
    }
    this.offset = sum * displacement.scale;
  }

  private placeNormal(x: number, y: number): void {
    const { corners: c } = this;
    const { normal } = this.point;
    const w = 1 - x - y;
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
