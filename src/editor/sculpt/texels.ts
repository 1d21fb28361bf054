/** Finds where on a mesh the texels of a map lie. A brush works in space, and so crosses seams and ignores stretching. */
import type { MeshData } from '../../core/types.ts';
import {
  addScaled,
  blend,
  cross,
  dot,
  length,
  scale,
  subtract,
  transformPoint,
  vec3At,
  type Vec3,
} from '../../core/vector.ts';
import { coverOf } from '../../io/project/sculpt.ts';

export interface Sphere {
  center: Vec3;
  radius: number;
}

/** `outside` is how many texels beyond its triangle the texel lies, or 0. */
type Visit = (texel: number, x: number, y: number, z: number, outside: number) => void;

/** Sampling blends a triangle's texels with those up to this far outside it. */
const GUTTER = 1.5;
/** Normals come from samples half a segment away, which on a mesh of few triangles is further. */
const WIDE_GUTTER = 6;
const FEW_TRIANGLES = 50_000;
/** UVs that share or lack more of the surface than this are of no use to a brush. */
const MOST_FAULTY = 0.05;

export class Texels {
  /** These take the mesh's UVs to the map's, which holds all of them. */
  readonly tiling: [number, number];
  readonly offset: [number, number];
  private readonly positions: Float32Array;
  private readonly uvs: Float32Array;
  private readonly indices: ArrayLike<number>;
  /** Around each triangle: a centre and a radius. */
  private readonly spheres: Float32Array;
  private nearest?: Float32Array;

  constructor({ positions, uvs, indices }: MeshData, world: ArrayLike<number>) {
    this.positions = new Float32Array(positions.length);
    for (let at = 0; at < positions.length; at += 3)
      this.positions.set(transformPoint(world, vec3At(positions, at)), at);
    this.uvs = uvs!;
    this.indices = indices ?? new Uint32Array(positions.length / 3).map((_, i) => i);
    ({ tiling: this.tiling, offset: this.offset } = coverOf(this.uvs));
    this.spheres = new Float32Array((4 * this.indices.length) / 3);
    for (let triangle = 0; triangle < this.count; triangle++) {
      const corners = this.cornersOf(triangle);
      const center = blend(corners, [1 / 3, 1 / 3, 1 / 3]);
      this.spheres.set(
        [...center, Math.max(...corners.map((corner) => length(subtract(corner, center))))],
        4 * triangle,
      );
    }
  }

  private get count(): number {
    return this.indices.length / 3;
  }

  /** Whether nearly every part of the surface has texels of its own. */
  get areUnique(): boolean {
    const side = 256;
    const hits = new Uint32Array(side * side);
    let [area, lacking] = [0, 0];
    for (let triangle = 0; triangle < this.count; triangle++) {
      const [a, b, c] = this.cornersOf(triangle);
      const size = length(cross(subtract(b, a), subtract(c, a)));
      area += size;
      if (!this.rasterize(triangle, side, undefined, 0, (texel) => hits[texel]++)) lacking += size;
    }
    const [covered, shared] = [1, 2].map((least) => hits.filter((count) => count >= least).length);
    return (
      lacking < MOST_FAULTY * area && shared < MOST_FAULTY * covered && covered > MOST_FAULTY * hits.length
    );
  }

  /** The point of the undisplaced mesh that has this UV. Of several, it is the nearest to `near`. */
  pointAt([u, v]: number[], near: Vec3): Vec3 | undefined {
    const { uvs, indices } = this;
    let nearest: Vec3 | undefined;
    for (let triangle = 0; triangle < this.count; triangle++) {
      const a = 2 * indices[3 * triangle];
      const b = 2 * indices[3 * triangle + 1];
      const c = 2 * indices[3 * triangle + 2];
      const area =
        (uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[b + 1] - uvs[a + 1]) * (uvs[c] - uvs[a]);
      const s = ((u - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (v - uvs[a + 1]) * (uvs[c] - uvs[a])) / area;
      const t = ((uvs[b] - uvs[a]) * (v - uvs[a + 1]) - (uvs[b + 1] - uvs[a + 1]) * (u - uvs[a])) / area;
      if (!(Math.min(s, t, 1 - s - t) > -1e-2)) continue;
      const point = blend(this.cornersOf(triangle), [1 - s - t, s, t]);
      if (!nearest || length(subtract(point, near)) < length(subtract(nearest, near))) nearest = point;
    }
    return nearest;
  }

  /** Visits at least the texels within the sphere, and some of them more than once. */
  within(sphere: Sphere, side: number, visit: Visit): void {
    const { spheres } = this;
    const [x, y, z] = sphere.center;
    const nearest = this.count <= FEW_TRIANGLES ? this.nearestFor(side) : undefined;
    // A wide gutter must not reach into the texels of another part of the mesh.
    const visitOwn: Visit = (texel, x, y, z, outside) => {
      if (!nearest || outside < nearest[texel] + 0.01) visit(texel, x, y, z, outside);
    };
    for (let at = 0; at < spheres.length; at += 4) {
      const distance = (spheres[at] - x) ** 2 + (spheres[at + 1] - y) ** 2 + (spheres[at + 2] - z) ** 2;
      if (distance < (spheres[at + 3] + sphere.radius) ** 2)
        this.rasterize(at / 4, side, sphere, nearest ? WIDE_GUTTER : GUTTER, visitOwn);
    }
  }

  /** How far each texel is from the nearest triangle that samples it. */
  private nearestFor(side: number): Float32Array {
    if (this.nearest?.length === side * side) return this.nearest;
    const nearest = new Float32Array(side * side).fill(Infinity);
    const lower: Visit = (texel, _x, _y, _z, outside) => (nearest[texel] = Math.min(nearest[texel], outside));
    for (let triangle = 0; triangle < this.count; triangle++)
      this.rasterize(triangle, side, undefined, GUTTER, lower);
    return (this.nearest = nearest);
  }

  private cornersOf(triangle: number): Vec3[] {
    return [0, 1, 2].map((k) => vec3At(this.positions, 3 * this.indices[3 * triangle + k]));
  }

  /** Says whether the triangle has any area in the map. */
  private rasterize(
    triangle: number,
    side: number,
    sphere: Sphere | undefined,
    gutter: number,
    visit: Visit,
  ): boolean {
    // Texel centres are whole numbers.
    const [xs, ys] = [0, 1].map((axis) =>
      [0, 1, 2].map(
        (k) =>
          side *
            (this.uvs[2 * this.indices[3 * triangle + k] + axis] * this.tiling[axis] + this.offset[axis]) -
          0.5,
      ),
    );
    const area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (ys[1] - ys[0]) * (xs[2] - xs[0]);
    if (!(Math.abs(area) > 1e-9)) return false;
    // How each corner's weight changes from column to column, and from row to row.
    const perX = [0, 1, 2].map((k) => (ys[(k + 1) % 3] - ys[(k + 2) % 3]) / area) as Vec3;
    const perY = [0, 1, 2].map((k) => (xs[(k + 2) % 3] - xs[(k + 1) % 3]) / area) as Vec3;
    const corners = this.cornersOf(triangle);
    const [across, down] = [blend(corners, perX), blend(corners, perY)];
    const origin = addScaled(addScaled(corners[0], across, -xs[0]), down, -ys[0]);

    let [columns, rows] = [xs, ys].map((values) => [
      Math.min(...values) - gutter,
      Math.max(...values) + gutter,
    ]);
    const determinant = dot(across, across) * dot(down, down) - dot(across, down) ** 2;
    if (sphere && determinant > 0) {
      // In the map, the sphere is an ellipse. Each gradient gives one coordinate of a point of the plane.
      const clip = ([low, high]: number[], own: Vec3, other: Vec3): number[] => {
        const gradient = scale(
          addScaled(scale(own, dot(other, other)), other, -dot(own, other)),
          1 / determinant,
        );
        const [middle, reach] = [
          dot(gradient, subtract(sphere.center, origin)),
          sphere.radius * length(gradient),
        ];
        return [Math.max(low, middle - reach), Math.min(high, middle + reach)];
      };
      [columns, rows] = [clip(columns, across, down), clip(rows, down, across)];
    }
    const heights = perX.map((step, k) => 1 / Math.hypot(step, perY[k]));
    for (let y = Math.max(Math.ceil(rows[0]), 0); y <= Math.min(rows[1], side - 1); y++) {
      for (let x = Math.max(Math.ceil(columns[0]), 0); x <= Math.min(columns[1], side - 1); x++) {
        let outside = 0;
        for (let k = 0; k < 3; k++)
          outside = Math.max(outside, (perX[k] * (xs[k] - x) + perY[k] * (ys[k] - y) - 1) * heights[k]);
        if (outside > gutter) continue;
        visit(
          y * side + x,
          origin[0] + across[0] * x + down[0] * y,
          origin[1] + across[1] * x + down[1] * y,
          origin[2] + across[2] * x + down[2] * y,
          outside,
        );
      }
    }
    return true;
  }
}
