/** Boxes along the axes, kept as six numbers: the least X, Y and Z, and then the greatest. */
import type { Vec3 } from '../../vector.ts';

export type Box = number[];

/** In object space. Distances are in lengths of `direction`. */
export interface Ray {
  origin: Vec3;
  direction: Vec3;
  length: number;
}

export const emptyBox = (): Box => [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];

/** Widens a box to hold a cube around a point. */
export function enclose(box: Box, point: Vec3, reach: number): void {
  for (let axis = 0; axis < 3; axis++) {
    box[axis] = Math.min(box[axis], point[axis] - reach);
    box[3 + axis] = Math.max(box[3 + axis], point[axis] + reach);
  }
}

/** Looks for something in a hierarchy of boxes. */
export interface Search {
  /** Boxes are visited from the least of these up. Infinity leaves one out. */
  rank(box: Box): number;
  /** Nor is a box visited whose rank is above this, which may fall as the search goes on. */
  limit: number;
}

/** Ranks boxes by where a ray enters them. `limit` is how far it goes. */
export class RaySearch implements Search {
  limit: number;
  private readonly inverse: Vec3;

  constructor(
    readonly ray: Ray,
    readonly start = 0,
  ) {
    const { direction } = ray;
    this.limit = Math.min(ray.length, Number.MAX_VALUE);
    // A true infinity would give NaN for a ray in the plane of a side.
    this.inverse = [1 / (direction[0] || 1e-200), 1 / (direction[1] || 1e-200), 1 / (direction[2] || 1e-200)];
  }

  rank(box: Box): number {
    const { origin } = this.ray;
    let entry = this.start;
    let exit = this.limit;
    for (let axis = 0; axis < 3; axis++) {
      const a = (box[axis] - origin[axis]) * this.inverse[axis];
      const b = (box[3 + axis] - origin[axis]) * this.inverse[axis];
      entry = Math.max(entry, Math.min(a, b));
      exit = Math.min(exit, Math.max(a, b));
    }
    return entry <= exit ? entry : Infinity;
  }
}
