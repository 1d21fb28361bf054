/** Triplanar, masked and vector displacement, and world units. shaders/rich-relief.wgsl is its GPU form. */
import {
  add,
  addScaled,
  cross,
  dot,
  length,
  scale,
  subtract,
  transformPoint,
  unitOr,
  vec3At,
  type Vec3,
} from '../vector.ts';
import type { ResolvedView } from '../view.ts';
import type { Heights } from './height.ts';
import { AWAY_FROM_FIRST, INSIDE, type PatchSurface, type SurfacePoint } from './surface.ts';

const unit = (vector: Vec3): Vec3 => scale(vector, 1 / Math.max(length(vector), 1e-30));
const flattened = (vector: Vec3, normal: Vec3): Vec3 => addScaled(vector, normal, -dot(vector, normal));

/** A normal, through the transpose of a matrix: the inverse of the one that moves its points. */
export const carryNormal = (matrix: number[], normal: Vec3): Vec3 =>
  unit([0, 4, 8].map((column) => dot(vec3At(matrix, column), normal)) as Vec3);

export class RichRelief {
  constructor(
    private readonly heights: Heights,
    private readonly view: ResolvedView,
  ) {}

  /** Normals come from differences over half a segment of `factor`. */
  at(surface: PatchSurface, weights: Vec3, site: number, factor: number): SurfacePoint {
    const { objectFromRelief, reliefFromObject } = this.view.space;
    const base = surface.at(weights, site);
    const position = add(
      base.position,
      transformPoint(objectFromRelief, this.moveAt(surface, weights, site)),
    );
    if (this.heights.displacement.normals === 'base') return { ...base, position };

    const normal = carryNormal(objectFromRelief, base.normal);
    const step = 0.25 / factor;
    const flat = this.tangents(surface, weights, normal);
    const [first, second] = AWAY_FROM_FIRST.map((towards, k) => {
      const [ahead, behind] = [step, -step].map((by) =>
        this.moveAt(surface, addScaled(weights, towards, by), INSIDE),
      );
      return addScaled(flat[k], subtract(ahead, behind), 0.5 / step);
    });
    const size = length(flat[0]) + length(flat[1]);
    const area = dot(cross(flat[0], flat[1]), normal);
    if (Math.abs(area) <= 1e-5 * size * size) return { ...base, position };
    return {
      ...base,
      position,
      normal: carryNormal(reliefFromObject, unitOr(scale(cross(first, second), 1 / area), normal)),
    };
  }

  private tangents(surface: PatchSurface, weights: Vec3, normal: Vec3): Vec3[] {
    return AWAY_FROM_FIRST.map((towards) =>
      flattened(transformPoint(this.view.space.reliefFromObject, surface.tangent(weights, towards)), normal),
    );
  }

  /** In relief space. */
  private moveAt(surface: PatchSurface, weights: Vec3, site: number): Vec3 {
    const { heights, view } = this;
    const { mapping, vectors, flatBelow = -Infinity } = heights.displacement;
    const { position, normal, u, v } = surface.at(weights, site);
    const direction = carryNormal(view.space.objectFromRelief, surface.direction(weights, site, normal));
    const share = heights.maskAt(u, v) * Math.min(Math.max((position[1] - flatBelow) / view.baseFade, 0), 1);
    if (mapping === 'triplanar') {
      return scale(
        direction,
        share * this.triplanar(transformPoint(view.space.reliefFromObject, position), direction),
      );
    }
    if (vectors === 'none') return scale(direction, share * heights.offsetAt(u, v));

    const vector = [0, 1, 2].map((channel) => share * heights.offsetAt(u, v, channel)) as Vec3;
    if (vectors === 'object') return vector;
    const [first, second] = this.tangents(surface, weights, direction);
    const [[s1, t1], [s2, t2]] = AWAY_FROM_FIRST.map((towards) =>
      [0, 1].map(
        (row) =>
          heights.matrix[row] * dot(surface.us, towards) + heights.matrix[row + 2] * dot(surface.vs, towards),
      ),
    );
    const mirror = Math.sign(s1 * t2 - s2 * t1);
    const alongU = unit(scale(addScaled(scale(first, t2), second, -t1), mirror));
    const alongV = scale(cross(direction, alongU), mirror * Math.sign(dot(cross(first, second), direction)));
    return addScaled(addScaled(scale(alongU, vector[0]), alongV, vector[1]), direction, vector[2]);
  }

  private triplanar([x, y, z]: Vec3, normal: Vec3): number {
    const shares = normal.map((value) => value ** 8) as Vec3;
    const offsets: Vec3 = [
      this.heights.offsetAt(z, y),
      this.heights.offsetAt(x, z),
      this.heights.offsetAt(x, y),
    ];
    return dot(shares, offsets) / dot(shares, [1, 1, 1]);
  }
}
