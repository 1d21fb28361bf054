/**
 * Triplanar, masked and vector displacement, and world units. gpu/shaders/general-displacement.wgsl does the
 * same on the GPU.
 */
import type { ResolvedView } from '../settings/view.ts';
import {
  add,
  addScaled,
  blend,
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
import type { Heights } from './height.ts';
import type { Layers } from './layers.ts';
import { AWAY_FROM_FIRST, INSIDE, type PatchSurface, type SurfacePoint } from './surface.ts';

const unit = (vector: Vec3): Vec3 => scale(vector, 1 / Math.max(length(vector), 1e-30));
const ofUnitSize = ([a, b]: Vec3[]): Vec3[] =>
  [a, b].map((vector) => scale(vector, 1 / Math.max(length(a) + length(b), 1e-30)));
const flattened = (vector: Vec3, normal: Vec3): Vec3 => addScaled(vector, normal, -dot(vector, normal));

/** A normal, through the transpose of a matrix: the inverse of the one that moves its points. */
export const transformNormal = (matrix: number[], normal: Vec3): Vec3 =>
  unit([0, 4, 8].map((column) => dot(vec3At(matrix, column), normal)) as Vec3);

/** A projection with a smaller share than this is not read. On a face along the axes, that leaves one. */
const LEAST_SHARE = 1e-9;

/** Writes how much each axis's projection counts at a normal. */
export function shareProjections(normal: Vec3, shares: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    const squared = normal[axis] * normal[axis];
    shares[axis] = squared * squared * (squared * squared);
  }
  const total = shares[0] + shares[1] + shares[2];
  for (let axis = 0; axis < 3; axis++) shares[axis] = shares[axis] > LEAST_SHARE ? shares[axis] / total : 0;
}

const shares = new Float64Array(3);

export function triplanar(heights: Heights, position: Vec3, normal: Vec3): number {
  shareProjections(normal, shares);
  let sum = 0;
  for (let axis = 0; axis < 3; axis++)
    if (shares[axis])
      sum += shares[axis] * heights.offsetAt(position[axis ? 0 : 2], position[axis === 1 ? 2 : 1]);
  return sum;
}

export class GeneralDisplacement {
  constructor(
    private readonly heights: Heights,
    private readonly view: ResolvedView,
    private readonly winding: number,
    private readonly layers?: Layers,
  ) {}

  /** Normals come from differences over half a segment of `factor`. */
  at(surface: PatchSurface, weights: Vec3, site: number, factor: number): SurfacePoint {
    const { objectFromDisplacement, displacementFromObject } = this.view.space;
    const base = surface.at(weights, site);
    const position = add(
      base.position,
      transformPoint(objectFromDisplacement, this.displacementAt(surface, weights, site)),
    );
    if (this.heights.displacement.normals === 'base') return { ...base, position };

    const normal = transformNormal(objectFromDisplacement, base.normal);
    const step = 0.25 / factor;
    const flat = this.tangents(surface, weights, normal);
    const [first, second] = AWAY_FROM_FIRST.map((towards, k) => {
      const [ahead, behind] = [step, -step].map((by) =>
        this.displacementAt(surface, addScaled(weights, towards, by), INSIDE),
      );
      return addScaled(flat[k], subtract(ahead, behind), 0.5 / step);
    });
    const size = length(flat[0]) + length(flat[1]);
    const area = dot(cross(flat[0], flat[1]), normal);
    if (Math.abs(area) <= 1e-5 * size * size || surface.isCollapsed) return { ...base, position };
    return {
      ...base,
      position,
      normal: transformNormal(displacementFromObject, unitOr(scale(cross(first, second), 1 / area), normal)),
    };
  }

  private tangents(surface: PatchSurface, weights: Vec3, normal: Vec3): Vec3[] {
    return AWAY_FROM_FIRST.map((towards) =>
      flattened(
        transformPoint(this.view.space.displacementFromObject, surface.tangent(weights, towards)),
        normal,
      ),
    );
  }

  /** The vector that a point is displaced by, in displacement space. */
  private displacementAt(surface: PatchSurface, weights: Vec3, site: number): Vec3 {
    const { heights, view } = this;
    const { vectors, flatBelow = -Infinity } = heights.displacement;
    const { position, normal, u, v } = surface.at(weights, site);
    const direction = transformNormal(
      view.space.objectFromDisplacement,
      surface.direction(weights, site, normal),
    );
    const share = heights.maskAt(u, v) * Math.min(Math.max((position[1] - flatBelow) / view.baseFade, 0), 1);
    const read = (map: Heights): number =>
      map.displacement.mapping === 'triplanar'
        ? triplanar(map, transformPoint(view.space.displacementFromObject, position), direction)
        : map.offsetAt(u, v);
    if (vectors === 'none')
      return scale(direction, share * (this.layers?.heightAt({ weights, u, v, read }) ?? read(heights)));

    const vector = [0, 1, 2].map((channel) => share * heights.offsetAt(u, v, channel)) as Vec3;
    if (vectors === 'object') return vector;
    return blend(this.tangentFrame(surface, weights, direction), vector);
  }

  /** Tangent, bitangent and normal. A patch with no area has only one direction, so the mesh's winding gives the other. */
  private tangentFrame(surface: PatchSurface, weights: Vec3, normal: Vec3): Vec3[] {
    const { matrix } = this.heights;
    const [first, second] = ofUnitSize(this.tangents(surface, weights, normal));
    const [[s1, t1], [s2, t2]] = ofUnitSize(
      AWAY_FROM_FIRST.map((towards): Vec3 => {
        const [u, v] = [dot(surface.us, towards), dot(surface.vs, towards)];
        return [matrix[0] * u + matrix[2] * v, matrix[1] * u + matrix[3] * v, 0];
      }),
    );
    const mirror = Math.abs(s1 * t2 - s2 * t1) > 1e-5 ? Math.sign(s1 * t2 - s2 * t1) : 0;
    const alongU = scale(addScaled(scale(first, t2), second, -t1), mirror);
    const alongV = scale(addScaled(scale(second, s1), first, -s2), mirror);
    const area = dot(cross(first, second), normal);
    const hasArea = Math.abs(area) > 1e-5 && !surface.isCollapsed;
    const handedness = mirror * (hasArea ? Math.sign(area) : this.winding);
    const u = unit(
      hasArea || length(alongU) > 1.001 * length(alongV) ? alongU : scale(cross(alongV, normal), handedness),
    );
    return [u, scale(cross(normal, u), handedness), normal];
  }
}
