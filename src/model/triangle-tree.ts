/** A bounding volume hierarchy over a mesh's triangles, split along their Morton order (Lauterbach et al. 2009). */
import { boundsOf } from '../core/mesh/weld.ts';
import type { Vec3 } from '../core/vector.ts';
import type { Triangles } from './geometry.ts';

const LEAF_SIZE = 4;
const BITS = 10;
/** Each number below 2 ** BITS, with two zeros after each of its bits. */
const SPREAD = new Uint32Array(2 ** BITS).map((_, cell) => parseInt(cell.toString(2), 8));

/** Takes a triangle, how far along the ray it lies, and the cosine between its normal and the ray. */
export type OnHit = (triangle: number, distance: number, cosine: number) => void;

export class TriangleTree {
  /** The triangles, with neighbours near each other. */
  readonly order: Uint32Array;
  /** Nodes lie in depth-first order. Each has its second child, or 0 for a leaf, and its range in `order`. */
  private readonly nodes: number[] = [];
  private readonly boxes: Float32Array;
  /** Of each triangle, by its place in `order`. */
  private readonly leaves: Float32Array;

  constructor(private readonly mesh: Triangles) {
    const count = mesh.indices.length / 3;
    this.order = new Uint32Array(count).map((_, triangle) => triangle);
    if (count > 0) this.divide(new Uint32Array(count), 0, count);
    this.leaves = new Float32Array(6 * count);
    this.boxes = new Float32Array(2 * this.nodes.length);
    this.fit();
  }

  /** Visits once each pair of triangles whose boxes meet, until `visit` returns true. */
  eachPair(visit: (a: number, b: number) => boolean): void {
    const { nodes, boxes, leaves, order } = this;
    const between = (a: number, b: number): boolean => {
      if (!meet(boxes, a, b)) return false;
      const [secondOfA, secondOfB] = [nodes[3 * a], nodes[3 * b]];
      if (a === b && secondOfA)
        return between(a + 1, a + 1) || between(secondOfA, secondOfA) || between(a + 1, secondOfA);
      const isLarger = nodes[3 * a + 2] - nodes[3 * a + 1] > nodes[3 * b + 2] - nodes[3 * b + 1];
      if (secondOfA && (isLarger || !secondOfB)) return between(a + 1, b) || between(secondOfA, b);
      if (secondOfB) return between(a, b + 1) || between(a, secondOfB);
      for (let i = nodes[3 * a + 1]; i < nodes[3 * a + 2]; i++)
        for (let j = a === b ? i + 1 : nodes[3 * b + 1]; j < nodes[3 * b + 2]; j++)
          if (meet(leaves, i, j) && visit(order[i], order[j])) return true;
      return false;
    };
    if (nodes.length > 0) between(0, 0);
  }

  /** Reports every triangle that a ray meets within `reach`, in no order. `direction` is of unit length. */
  cast(origin: Vec3, direction: Vec3, reach: number, onHit: OnHit): void {
    const { nodes, boxes, order } = this;
    const inverse = direction.map((value) => 1 / (value || 1e-30));
    const waiting = nodes.length > 0 ? [0] : [];
    for (let node; (node = waiting.pop()) !== undefined;) {
      let [near, far] = [0, reach];
      for (let axis = 0; axis < 3; axis++) {
        const low = (boxes[6 * node + axis] - origin[axis]) * inverse[axis];
        const high = (boxes[6 * node + axis + 3] - origin[axis]) * inverse[axis];
        near = Math.max(near, Math.min(low, high));
        far = Math.min(far, Math.max(low, high));
      }
      if (near > far * (1 + 1e-9)) continue;
      if (nodes[3 * node]) waiting.push(node + 1, nodes[3 * node]);
      else
        for (let i = nodes[3 * node + 1]; i < nodes[3 * node + 2]; i++)
          this.hit(order[i], origin, direction, reach, onHit);
    }
  }

  /** Möller and Trumbore 1997, with the triple products arranged so that they give the normal too. */
  private hit(triangle: number, origin: Vec3, d: Vec3, reach: number, onHit: OnHit): void {
    const { positions: p, indices } = this.mesh;
    const [a, b, c] = [
      3 * indices[3 * triangle],
      3 * indices[3 * triangle + 1],
      3 * indices[3 * triangle + 2],
    ];
    const [ux, uy, uz] = [p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]];
    const [vx, vy, vz] = [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]];
    const [wx, wy, wz] = [p[a] - origin[0], p[a + 1] - origin[1], p[a + 2] - origin[2]];
    const [nx, ny, nz] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    const facing = nx * d[0] + ny * d[1] + nz * d[2];
    const distance = (nx * wx + ny * wy + nz * wz) / facing;
    if (!(distance > 0 && distance < reach)) return;
    const [qx, qy, qz] = [wy * d[2] - wz * d[1], wz * d[0] - wx * d[2], wx * d[1] - wy * d[0]];
    const s = (qx * vx + qy * vy + qz * vz) / facing;
    const t = -(qx * ux + qy * uy + qz * uz) / facing;
    if (s >= 0 && t >= 0 && s + t <= 1) onHit(triangle, distance, facing / Math.hypot(nx, ny, nz));
  }

  /** Sorts a range of `order` by Morton codes within its own box, so a small dense part in a large model is split too. */
  private sort(codes: Uint32Array, first: number, end: number): void {
    const { positions, indices } = this.mesh;
    const triangles = this.order.slice(first, end);
    const centres = new Float32Array(3 * triangles.length);
    for (let i = 0; i < triangles.length; i++)
      for (let slot = 3 * triangles[i]; slot < 3 * triangles[i] + 3; slot++)
        for (let axis = 0; axis < 3; axis++) centres[3 * i + axis] += positions[3 * indices[slot] + axis];
    const places = triangles.map((_, i) => i);
    const { min, max } = boundsOf(centres, places);
    const cells = (2 ** BITS - 1) / (Math.max(...max.map((high, axis) => high - min[axis])) || 1);
    const keys = places.map((i) => {
      const cell = (axis: number): number => SPREAD[((centres[3 * i + axis] - min[axis]) * cells) | 0];
      return cell(0) | (cell(1) << 1) | (cell(2) << 2);
    });
    sortedBy(keys, places).forEach((place, i) => {
      this.order[first + i] = triangles[place];
      codes[first + i] = keys[place];
    });
  }

  private divide(codes: Uint32Array, first: number, end: number): void {
    const node = this.nodes.push(0, first, end) - 3;
    if (end - first <= LEAF_SIZE) return;
    if (codes[first] === codes[end - 1] && end - first > 16 * LEAF_SIZE) this.sort(codes, first, end);
    const differing = codes[first] ^ codes[end - 1];
    const bit = 1 << (31 - Math.clz32(differing));
    let second = differing ? first : (first + end) >> 1;
    while (differing && !(codes[second] & bit)) second++;
    this.divide(codes, first, second);
    this.nodes[node] = this.nodes.length / 3;
    this.divide(codes, second, end);
  }

  private fit(): void {
    const { nodes, boxes, leaves, order, mesh } = this;
    for (let i = 0; i < order.length; i++) {
      for (let axis = 0; axis < 3; axis++) {
        const a = mesh.positions[3 * mesh.indices[3 * order[i]] + axis];
        const b = mesh.positions[3 * mesh.indices[3 * order[i] + 1] + axis];
        const c = mesh.positions[3 * mesh.indices[3 * order[i] + 2] + axis];
        leaves[6 * i + axis] = Math.min(a, b, c);
        leaves[6 * i + axis + 3] = Math.max(a, b, c);
      }
    }
    const enclose = (node: number, from: Float32Array, item: number): void => {
      for (let k = 0; k < 3; k++) {
        boxes[6 * node + k] = Math.min(boxes[6 * node + k], from[6 * item + k]);
        boxes[6 * node + k + 3] = Math.max(boxes[6 * node + k + 3], from[6 * item + k + 3]);
      }
    };
    for (let node = nodes.length / 3 - 1; node >= 0; node--) {
      for (let k = 0; k < 6; k++) boxes[6 * node + k] = k < 3 ? Infinity : -Infinity;
      if (nodes[3 * node]) {
        enclose(node, boxes, node + 1);
        enclose(node, boxes, nodes[3 * node]);
      } else for (let i = nodes[3 * node + 1]; i < nodes[3 * node + 2]; i++) enclose(node, leaves, i);
    }
  }
}

const meet = (boxes: Float32Array, a: number, b: number): boolean =>
  boxes[6 * a] <= boxes[6 * b + 3] &&
  boxes[6 * b] <= boxes[6 * a + 3] &&
  boxes[6 * a + 1] <= boxes[6 * b + 4] &&
  boxes[6 * b + 1] <= boxes[6 * a + 4] &&
  boxes[6 * a + 2] <= boxes[6 * b + 5] &&
  boxes[6 * b + 2] <= boxes[6 * a + 5];

/** A radix sort of `places` by their keys. */
function sortedBy(keys: Uint32Array, places: Uint32Array): Uint32Array {
  let spare: Uint32Array = new Uint32Array(places.length);
  for (let shift = 0; shift < 3 * BITS; shift += BITS) {
    const starts = new Uint32Array(2 ** BITS + 1);
    const digitOf = (place: number): number => (keys[place] >> shift) & (2 ** BITS - 1);
    for (let i = 0; i < places.length; i++) starts[digitOf(i) + 1]++;
    for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
    for (let i = 0; i < places.length; i++) spare[starts[digitOf(places[i])]++] = places[i];
    [places, spare] = [spare, places];
  }
  return places;
}
