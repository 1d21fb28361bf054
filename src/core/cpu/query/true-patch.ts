/** One patch of the true surface: its points, and a box around any part of it. */
import { NO_CREASE } from '../../mesh/creases.ts';
import { blend, cross, dot, length, subtract, transformDirection, type Vec3 } from '../../vector.ts';
import { transformNormal } from '../general-displacement.ts';
import { surfaceOf } from '../quad.ts';
import { INSIDE, type PatchSurface, type SurfacePoint } from '../surface.ts';
import { emptyBox, enclose, type Box } from './boxes.ts';
import type { Range } from './map-range.ts';
import type { Footprint } from './offset-range.ts';
import type { BasePoint, Part } from './part.ts';

/** The most that these depart from a linear function over the whole patch. Halving a piece quarters them. */
interface Bow {
  position: number;
  lift: number;
  uv: number;
}

const CORNERS: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const NO_BOW: Bow = { position: 0, lift: 0, uv: 0 };
const isAlong = (move: Vec3, direction: Vec3): boolean =>
  dot(move, direction) ** 2 >= (1 - 1e-12) * dot(move, move) * dot(direction, direction);

/** For a flat patch with one normal. It is what most ground is made of, and so is written out. */
function blendCorners(corners: BasePoint[], weights: Vec3): BasePoint {
  const a = corners[0];
  const b = corners[1];
  const c = corners[2];
  const along = (first: number, second: number, third: number): number =>
    first * weights[0] + second * weights[1] + third * weights[2];
  return {
    position: [
      along(a.position[0], b.position[0], c.position[0]),
      along(a.position[1], b.position[1], c.position[1]),
      along(a.position[2], b.position[2], c.position[2]),
    ],
    normal: a.normal,
    u: along(a.u, b.u, c.u),
    v: along(a.v, b.v, c.v),
    weights,
    site: INSIDE,
    lift: a.lift,
    displaced: undefined,
  };
}

export class TruePatch {
  readonly corners: BasePoint[];
  readonly isCreased: boolean;
  readonly bow: Bow;
  /** 1 where it runs counter-clockwise around its normals, else -1. */
  readonly winding: number;
  private readonly surface: (weights: Vec3) => PatchSurface;

  constructor(
    readonly part: Part,
    readonly index: number,
  ) {
    const { mesh, settings } = part.job;
    this.surface = surfaceOf(mesh, index, settings);
    this.isCreased = (mesh.patches[4 * index + 3] & NO_CREASE) !== NO_CREASE;
    const [a, b, c] = (this.corners = CORNERS.map((weights) => this.base(weights)));
    const across = cross(subtract(b.position, a.position), subtract(c.position, a.position));
    this.winding = Math.sign(dot(across, blend([a.normal, b.normal, c.normal], [1, 1, 1]))) || mesh.winding;
    const isLevel = [b, c].every(({ normal }) => normal.every((value, axis) => value === a.normal[axis]));
    const bow = isLevel && !settings.smoothing && mesh.quadCount === 0 ? NO_BOW : this.measureBow();
    this.bow = isLevel && bow.position + bow.lift + bow.uv === 0 ? NO_BOW : bow;
  }

  base(weights: Vec3, site = INSIDE): BasePoint {
    if (this.bow === NO_BOW && site === INSIDE) return blendCorners(this.corners, weights);
    const { settings, view } = this.part.job;
    const surface = this.surface(weights);
    const { position, normal, u, v } = surface.at(weights, site);
    let lift = surface.direction(weights, site, normal);
    if (settings.displacement?.units === 'world') {
      const { objectFromDisplacement } = view.space;
      lift = transformDirection(objectFromDisplacement, transformNormal(objectFromDisplacement, lift));
    }
    return { position, normal, u, v, weights, site, lift, displaced: undefined };
  }

  position(weights: Vec3): Vec3 {
    return this.displaced(this.base(weights));
  }

  /** With the normal that it is shaded by. */
  point(weights: Vec3): SurfacePoint {
    return this.part.shade(this.index, this.surface(weights), weights, INSIDE);
  }

  displaced(point: BasePoint): Vec3 {
    return (point.displaced ??= this.part.place(this.index, this.surface, point));
  }

  /** Whether it is flat, and only heights along its one normal move it. */
  get isHeightField(): boolean {
    return this.bow === NO_BOW && !this.part.hasVectors && !this.part.job.stamp;
  }

  /** The range of those heights between some points, and the texels there, as in `bounds`. */
  heightsOver(points: BasePoint[], size: number): { range: Range; texels: number } {
    this.part.offsets.texels = 0;
    const range = this.part.offsets.heights(this.footprint(points, size));
    return { range, texels: this.texelsFor(range[1] - range[0], size) };
  }

  /** Whether it is flat, and every point moves along this direction only. */
  movesOnlyAlong(direction: Vec3): boolean {
    const { hasVectors, job } = this.part;
    if (this.bow !== NO_BOW || this.isCreased || hasVectors) return false;
    return isAlong(this.corners[0].lift, direction) && isAlong(job.view.stampLift, direction);
  }

  /**
   * A box around the surface between some points, which span `size` of the patch, and the most texels that lie between
   * them. Those are 0 where the displacement is the same all over.
   */
  bounds(points: BasePoint[], size: number): { box: Box; texels: number } {
    const { offsets, hasVectors, job } = this.part;
    const { position: bow, lift: liftBow } = this.bow;
    const share = size * size;
    const region = this.footprint(points, size);
    const box = emptyBox();
    offsets.texels = 0;
    let spread: number;
    if (hasVectors) {
      spread = offsets.vectorSpread(region) * job.view.space.reach;
      // The tangents turn with the patch, and by as much as their bow where the patch is no parallelogram.
      const turn = 2 * (liftBow + bow / job.mesh.longestEdge) * job.view.displacementPadding;
      for (const point of points) enclose(box, this.displaced(point), spread + (bow + turn) * share);
    } else {
      const [low, high] = offsets.heights(region);
      const reach = (bow + liftBow * Math.max(-low, high)) * share;
      for (const { position, lift } of points) {
        for (let axis = 0; axis < 3; axis++) {
          const isUp = lift[axis] > 0;
          box[axis] = Math.min(box[axis], position[axis] + lift[axis] * (isUp ? low : high) - reach);
          box[3 + axis] = Math.max(box[3 + axis], position[axis] + lift[axis] * (isUp ? high : low) + reach);
        }
      }
      spread = high - low;
    }
    if (job.stamp) {
      const [low, high] = offsets.stampLevels(box);
      job.view.stampLift.forEach((lift, axis) => {
        box[axis] += Math.min(lift * low, lift * high);
        box[3 + axis] += Math.max(lift * low, lift * high);
      });
    }
    return { box, texels: this.texelsFor(spread, size) };
  }

  private footprint(points: BasePoint[], size: number): Footprint {
    const { position: bow, uv: uvBow } = this.bow;
    const share = size * size;
    const base = emptyBox();
    const us: Range = [Infinity, -Infinity];
    const vs: Range = [Infinity, -Infinity];
    for (const { position, u, v } of points) {
      enclose(base, position, bow * share);
      us[0] = Math.min(us[0], u - uvBow * share);
      us[1] = Math.max(us[1], u + uvBow * share);
      vs[0] = Math.min(vs[0], v - uvBow * share);
      vs[1] = Math.max(vs[1], v + uvBow * share);
    }
    return { patch: this.index, points, box: base, us, vs };
  }

  /** The texels since `offsets` last began to count. Colours and fades vary without any map, and count as a few. */
  private texelsFor(spread: number, size: number): number {
    return Math.max(this.part.offsets.texels, spread > 0 ? 4 * size : 0);
  }

  /** Second differences at thirds of the patch fix those of a cubic, and the margin allows for the rest. */
  private measureBow(): Bow {
    const rows = [0, 1, 2, 3].map((j) =>
      [0, 1, 2, 3].slice(j).map((_, i) => this.base([1 - (i + j) / 3, i / 3, j / 3])),
    );
    const bowOf = (value: (point: BasePoint) => Vec3): number => {
      let most = 0;
      rows.forEach((row, j) =>
        row.forEach((point, i) => {
          for (const [di, dj] of STEPS) {
            const [before, after] = [rows[j - dj]?.[i - di], rows[j + dj]?.[i + di]];
            if (!before || !after) continue;
            const bend = length(blend([value(before), value(point), value(after)], [1, -2, 1]));
            if (bend > 1e-12 * (length(value(before)) + length(value(after)))) most = Math.max(most, bend);
          }
        }),
      );
      return 6 * most;
    };
    return {
      position: bowOf(({ position }) => position),
      lift: bowOf(({ lift }) => lift),
      uv: bowOf(({ u, v }) => [u, v, 0]),
    };
  }
}

/** The directions of a patch's edges, in its second and third weights. */
const STEPS = [
  [1, 0],
  [0, 1],
  [1, -1],
];
