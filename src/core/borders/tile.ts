/** A tile is a mesh in its place in the world, as far as its open edges go. */
import { CONTROL } from '../mesh/controls.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import type { Bounds } from '../types.ts';
import {
  addScaled,
  cross,
  dot,
  length,
  scale,
  subtract,
  transformDirection,
  transformPoint,
  vec3At,
  type Vec3,
} from '../vector.ts';
import { cornersOfEdge, openEdgesOf } from './open-edges.ts';

// The default tolerance: a share of the tile's size, and what 32-bit floats lose at its distance from the origin.
const SIZE_TOLERANCE = 1e-5;
const DISTANCE_TOLERANCE = 2 ** -22;
/** Edges that miss each other by up to this many tolerances were probably meant to meet. */
const NEAR_MISS = 50;

/** An open edge, in the world. */
export interface Edge extends Bounds {
  tile: Tile;
  site: number;
  start: Vec3;
  end: Vec3;
  /** The edges that lie along some of it. */
  overlaps: Set<Edge>;
}

/** Where a corner's control begins in the mesh's `controls`. */
export const controlAt = ({ patches }: PreparedMesh, site: number): number =>
  CONTROL.stride * patches[4 * Math.floor(site / SITES_PER_PATCH) + (site % SITES_PER_PATCH)];

export function determinantOf(world: ArrayLike<number>): number {
  return dot(vec3At(world, 0), cross(vec3At(world, 4), vec3At(world, 8)));
}

export const touches = (a: Bounds, b: Bounds): boolean =>
  a.min.every((low, axis) => low <= b.max[axis] && b.min[axis] <= a.max[axis]);

let lastId = 0;

export class Tile implements Bounds {
  readonly id = ++lastId;
  /** By their sites. */
  readonly edges = new Map<number, Edge>();
  world: number[] = [];
  /** The rows of the inverse of `world`, without its translation. */
  inverse: Vec3[] = [];
  /** Around the edges, with room for a near miss. */
  min: Vec3 = [0, 0, 0];
  max: Vec3 = [0, 0, 0];
  tolerance = 0;
  /** A power of two, whose multiples within the tile are exact as 32-bit floats. */
  quantum = 0;

  constructor(readonly mesh: PreparedMesh) {}

  /** `world` must have an inverse. */
  place(world: ArrayLike<number>, tolerance?: number): void {
    const { mesh, edges } = this;
    this.world = Array.from(world);
    const [x, y, z] = [0, 4, 8].map((at) => vec3At(world, at));
    this.inverse = [cross(y, z), cross(z, x), cross(x, y)].map((row) => scale(row, 1 / determinantOf(world)));
    const reach = mesh.bounds.min.map((low, axis) => Math.max(-low, mesh.bounds.max[axis]));
    const size = Math.hypot(reach[0] * length(x), reach[1] * length(y), reach[2] * length(z));
    const diagonal = length(transformDirection(world, subtract(mesh.bounds.max, mesh.bounds.min)));
    this.quantum = 2 ** (Math.ceil(Math.log2(size)) - 22);
    this.tolerance =
      tolerance ?? SIZE_TOLERANCE * diagonal + DISTANCE_TOLERANCE * (size + length(vec3At(world, 12)));

    const padding = NEAR_MISS * this.tolerance;
    [this.min, this.max] = [Infinity, -Infinity].map((value): Vec3 => [value, value, value]);
    for (const site of openEdgesOf(mesh).sites) {
      const [start, end] = cornersOfEdge(site).map((corner) =>
        transformPoint(world, vec3At(mesh.controls, controlAt(mesh, corner))),
      );
      const min = start.map((value, axis) => Math.min(value, end[axis]) - padding) as Vec3;
      const max = start.map((value, axis) => Math.max(value, end[axis]) + padding) as Vec3;
      edges.set(site, { tile: this, site, start, end, min, max, overlaps: new Set() });
      this.min = min.map((value, axis) => Math.min(value, this.min[axis])) as Vec3;
      this.max = max.map((value, axis) => Math.max(value, this.max[axis])) as Vec3;
    }
  }

  /** A unit normal in the world. */
  normalToWorld(normal: Vec3): Vec3 {
    const turned = this.inverse.reduce<Vec3>((sum, row, k) => addScaled(sum, row, normal[k]), [0, 0, 0]);
    return scale(turned, 1 / (length(turned) || 1));
  }
}

/** Where the point nearest to `point` lies on an edge's line: 0 at its start, and 1 at its end. */
export function shareAlong({ start, end }: Edge, point: Vec3): number {
  const span = subtract(end, start);
  return dot(subtract(point, start), span) / dot(span, span);
}

export const pointAlong = ({ start, end }: Edge, share: number): Vec3 =>
  addScaled(start, subtract(end, start), share);

export const lengthOf = ({ start, end }: Edge): number => length(subtract(end, start));

/** How far apart two edges are where they run side by side. Infinite where they do not. */
function gapBetween(a: Edge, b: Edge, tolerance: number): number {
  const [long, short] = lengthOf(a) >= lengthOf(b) ? [a, b] : [b, a];
  const [from, to] = [short.start, short.end].map((point) => shareAlong(long, point));
  const shared = [Math.max(Math.min(from, to), 0), Math.min(Math.max(from, to), 1)];
  const overlap = (shared[1] - shared[0]) * lengthOf(long);
  if (!(overlap > 2 * tolerance)) return Infinity;
  const gaps = shared.map((share) =>
    length(subtract(pointAlong(long, share), pointAlong(short, (share - from) / (to - from)))),
  );
  return Math.max(...gaps) < overlap / 2 ? Math.max(...gaps) : Infinity;
}

/** Links the edges of two tiles that lie along each other. Returns the gap of a near miss, if there is one. */
export function linkOverlaps(a: Tile, b: Tile): number | undefined {
  const tolerance = Math.max(a.tolerance, b.tolerance);
  const near = [...a.edges.values()].filter((edge) => touches(edge, b));
  if (a !== b) for (const edge of b.edges.values()) if (touches(edge, a)) near.push(edge);
  // A sweep along the longest side of the box that the two share.
  const sides = a.min.map((low, k) => Math.min(a.max[k], b.max[k]) - Math.max(low, b.min[k]));
  const axis = sides.indexOf(Math.max(...sides));
  near.sort((first, second) => first.min[axis] - second.min[axis]);
  let miss: number | undefined;
  near.forEach((edge, i) => {
    for (let j = i + 1; j < near.length && near[j].min[axis] <= edge.max[axis]; j++) {
      const other = near[j];
      if ((a !== b && other.tile === edge.tile) || !touches(edge, other)) continue;
      const gap = gapBetween(edge, other, tolerance);
      if (gap <= tolerance) {
        edge.overlaps.add(other);
        other.overlaps.add(edge);
      } else if (a !== b && gap <= NEAR_MISS * tolerance) miss = Math.max(miss ?? 0, gap);
    }
  });
  return miss;
}
