/**
 * The true surface is the one that every density approaches: smoothed and displaced, with no triangles and no camera.
 * Queries go down a tree of the patches, and then down the pieces of those that they come near.
 */
import { normalBoundsOf } from '../../mesh/controls.ts';
import { partsOf } from '../../settings/groups.ts';
import { bendShare, displacementBounds, offsetRange } from '../../settings/padding.ts';
import { addScaled, blend, cross, dot, length, scale, subtract, type Vec3 } from '../../vector.ts';
import type { Job } from '../job.ts';
import { partJob } from '../parts.ts';
import { RaySearch, type Box, type Ray, type Search } from './boxes.ts';
import { march } from './march.ts';
import { Part } from './part.ts';
import { PatchTree } from './patch-tree.ts';
import { Piece, type Pieces } from './piece.ts';
import { TruePatch } from './true-patch.ts';

export interface TrueHit {
  distance: number;
  patch: TruePatch;
  weights: Vec3;
  position: Vec3;
  /** The leaf that was hit, where the true surface has a step or a kink that gives it no better point. */
  triangle?: Vec3[];
}

/** The share of the relief within which leaves follow the surface. A hit is then moved onto the surface itself. */
const TOLERANCE = 0.004;
/** Past this many, they are all forgotten, so that memory stays flat. */
const [MOST_PATCHES, MOST_PIECES] = [10_000, 20_000];
// A ray through a shared edge must not slip between two triangles.
const SLACK = 1e-5;
/** The difference in weights that slopes are taken over. */
const STEP = 1e-7;

/** Where a ray's line meets a triangle's plane, as the second and third weight and the distance (Möller and Trumbore). */
function meetPlane({ origin, direction }: Ray, corner: Vec3, first: Vec3, second: Vec3): Vec3 {
  const across = cross(direction, second);
  const offset = subtract(origin, corner);
  const turned = cross(offset, first);
  const size = dot(first, across);
  return [dot(offset, across) / size, dot(direction, turned) / size, dot(second, turned) / size];
}

const meetTriangle = (ray: Ray, a: Vec3, b: Vec3, c: Vec3): Vec3 =>
  meetPlane(ray, a, subtract(b, a), subtract(c, a));

const isWithin = (u: number, v: number, margin: number): boolean =>
  u >= -margin && v >= -margin && u + v <= 1 + margin;

/** How the surface moves with the second weight and with the third. The steps go into the patch. */
function tangentsAt(patch: TruePatch, weights: Vec3, position: Vec3): Vec3[] {
  const [w, u, v] = weights;
  const step = w > 1e-3 ? STEP : -STEP;
  return [
    scale(subtract(patch.position([w - step, u + step, v]), position), 1 / step),
    scale(subtract(patch.position([w - step, u, v + step]), position), 1 / step),
  ];
}

/** The surface's own normal at a hit, of any length, on the side that the mesh's normals are on. */
export function faceNormalOf({ patch, weights, position, triangle }: TrueHit): Vec3 {
  const tangents = triangle
    ? [subtract(triangle[1], triangle[0]), subtract(triangle[2], triangle[0])]
    : tangentsAt(patch, weights, position);
  const normal = cross(tangents[0], tangents[1]);
  return length(normal) > 0 ? scale(normal, patch.winding) : patch.base(weights).normal;
}

/** Newton's method, from a leaf's hit to the surface's. It gives up on leaving the leaf's neighbourhood. */
function settle(ray: Ray, { patch, size }: Piece, start: Vec3): TrueHit | undefined {
  let weights = start;
  for (let turn = 0; turn < 5; turn++) {
    const position = patch.position(weights);
    const [first, second] = tangentsAt(patch, weights, position);
    const [du, dv, distance] = meetPlane(ray, position, first, second);
    if (Math.abs(du) + Math.abs(dv) < 1e-6 * size)
      return isWithin(weights[1], weights[2], SLACK) ? { distance, patch, weights, position } : undefined;
    weights = addScaled(weights, [-du - dv, du, dv], 1);
    if (!(length(subtract(weights, start)) < size)) return undefined;
  }
  return undefined;
}

function hitLeaf(ray: Ray, leaf: Piece): TrueHit | undefined {
  const { triangle, patch } = leaf;
  const [u, v, distance] = meetTriangle(ray, triangle[0], triangle[1], triangle[2]);
  // Leaves of different sizes leave gaps as wide as their error, so a near miss is followed up too.
  if (!isWithin(u, v, 0.25)) return undefined;
  const weights = blend(
    leaf.corners.map((corner) => corner.weights),
    [1 - u - v, u, v],
  );
  const settled = settle(ray, leaf, weights);
  if (settled || !isWithin(u, v, SLACK)) return settled;
  return { distance, patch, weights, position: addScaled(ray.origin, ray.direction, distance), triangle };
}

/** Where all of a patch moves along the ray, as a level ground does under a vertical one, the input gives the weights. */
function hitStraight(ray: Ray, patch: TruePatch): TrueHit | undefined {
  const { corners } = patch;
  const [u, v] = meetTriangle(ray, corners[0].position, corners[1].position, corners[2].position);
  if (!isWithin(u, v, SLACK)) return undefined;
  const weights: Vec3 = [1 - u - v, u, v];
  const position = patch.position(weights);
  const distance = dot(subtract(position, ray.origin), ray.direction) / dot(ray.direction, ray.direction);
  return { distance, patch, weights, position };
}

/** A box around every way in which a point can leave the input's triangle. */
export function movesOf({ mesh, settings, view }: Job, padding = 0): Box {
  const { min, max } = displacementBounds(mesh, settings, view.space);
  // A level ground moves along one axis, whatever masks or blends its heights, unless the world shears it.
  const normals = mesh.deformation ? normalBoundsOf(mesh.controls) : mesh.normalBounds;
  const followsNormals =
    partsOf(settings).every((displacement) => (displacement?.vectors ?? 'none') === 'none') &&
    [4, 8, 9].every((entry) => Math.abs(view.space.objectFromDisplacement[entry]) < SLACK * view.space.reach);
  for (let axis = 0; axis < 3 && followsNormals; axis++)
    if (normals.min[axis] === 0 && normals.max[axis] === 0) min[axis] = max[axis] = 0;
  const bend = bendShare(mesh, settings) * (mesh.deformation ? mesh.longestEdge : mesh.maxBend);
  // A twisted quad leaves the boxes of its halves.
  const twist = mesh.quadCount > 0 ? (mesh.deformation ? mesh.longestEdge : mesh.maxBend) / 2 : 0;
  const reach = view.stampLift.map(
    (lift) => Math.abs(lift) + bend + twist + padding + SLACK * mesh.longestEdge,
  );
  return [...min.map((low, axis) => low - reach[axis]), ...max.map((high, axis) => high + reach[axis])];
}

/** It holds for the maps as they are when it is made. */
export class TrueSurface implements Pieces {
  /** How much the displacement and the smoothing can add to the input's shape, in object units. */
  readonly relief: number;
  readonly tolerance: number;
  readonly slack: number;
  count = 0;
  private readonly tree: PatchTree;
  private readonly parts: Part[] = [];
  private readonly patches = new Map<number, TruePatch>();
  private readonly roots = new Map<number, Piece>();

  constructor(readonly job: Job) {
    const moves = movesOf(job);
    this.tree = new PatchTree(job.mesh, moves);
    this.relief = reliefOf(job);
    this.slack = SLACK * job.mesh.longestEdge;
    this.tolerance = Math.max(TOLERANCE * this.relief, this.slack / 10);
  }

  patchAt(index: number): TruePatch {
    let patch = this.patches.get(index);
    if (patch) return patch;
    const { job } = this;
    const part = (this.parts[job.mesh.patchParts?.[index] ?? 0] ??= new Part(partJob(job, index)));
    this.patches.set(index, (patch = new TruePatch(part, index)));
    return patch;
  }

  /** The first hit at a distance of `start` or more. */
  raycast(ray: Ray, start = 0): TrueHit | undefined {
    const search = new RaySearch(ray, start);
    let nearest: TrueHit | undefined;
    const take = (hit?: TrueHit): void => {
      if (hit && hit.distance >= start && hit.distance <= search.limit)
        search.limit = (nearest = hit).distance;
    };
    const descend = (piece: Piece): void => {
      if (piece.isLeaf) return take(hitLeaf(ray, piece));
      const { children } = piece;
      const ranks = children.map(({ box }) => search.rank(box));
      for (;;) {
        const least = Math.min(ranks[0], ranks[1], ranks[2], ranks[3]);
        if (!(least <= search.limit)) return;
        const next = ranks.indexOf(least);
        ranks[next] = Infinity;
        descend(children[next]);
      }
    };
    this.searchPatches(search, (patch) => {
      if (patch.movesOnlyAlong(ray.direction)) return take(hitStraight(ray, patch));
      const root = this.rootOf(patch);
      const entry = search.rank(root.box);
      if (!(entry <= search.limit)) return;
      if (!patch.isHeightField || root.isHeld) return descend(root);
      const hit = march(patch, ray, [entry, search.limit], SLACK, this.slack);
      take(hit && { ...hit, patch, position: patch.position(hit.weights) });
    });
    return nearest;
  }

  /** Calls `visit` with the pieces whose boxes a search takes, each divided until it is a leaf or fine enough. */
  gather(search: Search, isFine: (piece: Piece) => boolean, visit: (piece: Piece) => void): void {
    const descend = (piece: Piece): void => {
      if (!(search.rank(piece.box) <= search.limit)) return;
      if (piece.isLeaf || isFine(piece)) visit(piece);
      else piece.children.forEach(descend);
    };
    this.searchPatches(search, (patch) => descend(this.rootOf(patch)));
  }

  boxOf(patch: number): Box {
    this.trim();
    return this.rootOf(this.patchAt(patch)).box;
  }

  private trim(): void {
    if (this.patches.size > MOST_PATCHES) this.patches.clear();
    else if (this.count <= MOST_PIECES) return;
    this.roots.clear();
    this.count = 0;
  }

  private searchPatches(search: Search, visit: (patch: TruePatch) => void): void {
    this.trim();
    this.tree.search(search, (index) => visit(this.patchAt(index)));
  }

  private rootOf(patch: TruePatch): Piece {
    const { roots } = this;
    return roots.get(patch.index) ?? roots.set(patch.index, Piece.whole(this, patch)).get(patch.index)!;
  }
}

function reliefOf({ mesh, settings, view }: Job): number {
  const spans = partsOf(settings).map((displacement) => {
    const [least, most] = offsetRange(displacement);
    return (most - least || Math.abs(most)) * (displacement?.units === 'world' ? view.space.reach : 1);
  });
  const bend = (mesh.subdivision ? 0.25 : bendShare(mesh, settings)) * mesh.maxBend;
  return Math.max(...spans) + bend + length(view.stampLift);
}
