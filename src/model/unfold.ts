/**
 * Each face is displaced along its own normal. So two faces cross in a small fold where a relief is cut into a sharp
 * outer edge, or rises from a sharp inner one. This smooths the vertices of such folds until they have come apart.
 */
import { mergeEqual } from '../core/mesh/edge-faults.ts';
import { boundsOf } from '../core/mesh/weld.ts';
import { dot, length, subtract, unitOr, vec3At, type Vec3 } from '../core/vector.ts';
import { findCrossings } from './crossings.ts';
import {
  areaVector,
  cornersOf,
  distance,
  findTwins,
  nextSlot,
  pickVertices,
  type Triangles,
} from './geometry.ts';
import { findBorderVertices } from './keep-apart.ts';
import { TriangleTree } from './triangle-tree.ts';

/** Faces that meet at more than 25°. */
const SHARP_COSINE = 0.9;
/** Cells along the diagonal. One is wider than a relief of the suggested height reaches. */
const CELLS = 48;
const ROUNDS = 24;
/** More than this are no small folds, but a relief that is too deep for its part. */
const MOST_CROSSINGS = 20_000;

/** The cells of a grid that are at or beside some points. */
class Region {
  private static readonly SIDE = CELLS + 8;
  private readonly cells = new Uint8Array(Region.SIDE ** 3);

  constructor(
    private readonly min: Vec3,
    readonly cellSize: number,
  ) {}

  add(point: ArrayLike<number>): void {
    const { SIDE } = Region;
    const cell = this.cellOf(point, 0);
    for (let z = -1; z <= 1; z++)
      for (let y = -1; y <= 1; y++)
        for (let x = -1; x <= 1; x++) this.cells[cell + x + SIDE * (y + SIDE * z)] = 1;
  }

  clear(): void {
    this.cells.fill(0);
  }

  has(positions: Float32Array, vertex: number): boolean {
    return this.cells[this.cellOf(positions, 3 * vertex)] === 1;
  }

  /** The indices of the triangles that have a corner in it. */
  trianglesOf({ positions, indices }: Triangles): Uint32Array {
    const isIn = new Uint8Array(positions.length / 3).map((_, vertex) => Number(this.has(positions, vertex)));
    const found: number[] = [];
    for (let slot = 0; slot < indices.length; slot += 3)
      if (isIn[indices[slot]] | isIn[indices[slot + 1]] | isIn[indices[slot + 2]])
        found.push(indices[slot], indices[slot + 1], indices[slot + 2]);
    return Uint32Array.from(found);
  }

  private cellOf(values: ArrayLike<number>, at: number): number {
    let cell = 0;
    for (let axis = 0; axis < 3; axis++) {
      const place = Math.floor((values[at + axis] - this.min[axis]) / this.cellSize) + 4;
      cell = Region.SIDE * cell + Math.min(Math.max(place, 1), Region.SIDE - 2);
    }
    return cell;
  }
}

function aroundSharpEdges(base: Triangles): Region | undefined {
  const { positions, indices } = base;
  const { min, max } = boundsOf(positions, indices);
  const region = new Region(min, length(subtract(max, min)) / CELLS);
  const normalAt = (slot: number): Vec3 =>
    unitOr(areaVector(cornersOf(base, Math.floor(slot / 3))), [0, 0, 0]);
  const twins = findTwins({ attributes: { position: { width: 3, values: positions } }, indices });
  let isSharp = false;
  twins.forEach((twin, slot) => {
    if (twin < slot || dot(normalAt(slot), normalAt(twin)) > SHARP_COSINE) return;
    const [start, end] = [slot, twin].map((at) => vec3At(positions, 3 * indices[at]));
    const steps = Math.ceil(length(subtract(end, start)) / region.cellSize) || 1;
    for (let step = 0; step <= steps; step++)
      region.add(start.map((from, axis) => from + ((end[axis] - from) * step) / steps));
    isSharp = true;
  });
  return isSharp ? region : undefined;
}

/** Moves vertices halfway to the mean of their neighbours. One beyond `reach` counts less, so that it drags none far. */
function relax({ positions, indices }: Triangles, vertices: Set<number>, reach: number): void {
  const sums = new Map([...vertices].map((vertex) => [vertex, [0, 0, 0, 0]]));
  indices.forEach((vertex, slot) => {
    const sum = sums.get(vertex);
    if (!sum) return;
    const other = indices[nextSlot(slot)];
    const weight = Math.min(1, reach / distance(positions, vertex, other));
    for (let axis = 0; axis < 3; axis++)
      sum[axis] += weight * (positions[3 * other + axis] - positions[3 * vertex + axis]);
    sum[3] += weight;
  });
  for (const [vertex, sum] of sums)
    for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] += sum[axis] / (2 * sum[3]) || 0;
}

/** Adds the neighbours of `vertices` to them. */
function grow(vertices: Set<number>, indices: Uint32Array): void {
  for (const vertex of indices.filter((_, slot) => vertices.has(indices[nextSlot(slot)])))
    vertices.add(vertex);
}

/** Smooths a welded mesh where it crosses itself, and says whether it no longer does. It takes over `region`. */
function untangle(band: Triangles, stays: Uint8Array, region: Region): boolean {
  const { positions } = band;
  let part = band;
  for (let round = 0; round < ROUNDS; round++) {
    const [folded, { indices }] = [new Set<number>(), part];
    let count = 0;
    findCrossings(part, new TriangleTree(part), (a, b) => {
      for (let k = 0; k < 3; k++) folded.add(indices[3 * a + k]).add(indices[3 * b + k]);
      return ++count > MOST_CROSSINGS;
    });
    if (count === 0 || count > MOST_CROSSINGS) return count === 0;

    region.clear();
    for (const vertex of folded) region.add(vec3At(positions, 3 * vertex));
    part = { positions, indices: region.trianglesOf(band) };
    // A fold that holds out is smoothed more widely, and more often.
    for (let rings = round >> 2; rings > 0; rings--) grow(folded, part.indices);
    for (const vertex of folded) if (stays[vertex] || !region.has(positions, vertex)) folded.delete(vertex);
    for (let pass = 0; pass <= round; pass++) relax(part, folded, region.cellSize / 2);
  }
  return false;
}

/**
 * Changes the positions of `mesh`, which was displaced from `base`, but only if every fold then comes apart. Vertices on
 * an open border stay, and so do those that `isFixed` names.
 */
export function unfold(mesh: Triangles, base: Triangles, isFixed: (vertex: number) => boolean): void {
  const region = aroundSharpEdges(base);
  if (!region) return;
  const near = region.trianglesOf(mesh);
  const isNear = new Uint8Array(mesh.positions.length / 3);
  for (const vertex of near) isNear[vertex] = 1;
  const origins = new Uint32Array(isNear.length)
    .map((_, vertex) => vertex)
    .filter((vertex) => isNear[vertex]);
  const positions = pickVertices({ width: 3, values: mesh.positions }, origins);
  const placeOf = new Uint32Array(isNear.length);
  mergeEqual(positions).forEach((place, i) => (placeOf[origins[i]] = place));
  const band = { positions, indices: near.map((vertex) => placeOf[vertex]) };
  const stays = findBorderVertices(band);
  for (const vertex of origins)
    if (isFixed(vertex) || !region.has(mesh.positions, vertex)) stays[placeOf[vertex]] = 1;

  if (!untangle(band, stays, region)) return;
  for (const vertex of origins) mesh.positions.set(vec3At(positions, 3 * placeOf[vertex]), 3 * vertex);
}
