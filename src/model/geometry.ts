/** A mesh with any attributes, as it is between being read and being tessellated. */
import { HashChains, mixHash } from '../core/mesh/hash-chains.ts';
import { mergeEqual } from '../core/mesh/edge-faults.ts';
import type { Creases } from '../core/types.ts';
import { cross, scale, subtract, vec3At, type Vec3 } from '../core/vector.ts';

/** A mesh's shape alone. */
export interface Triangles {
  positions: Float32Array;
  indices: Uint32Array;
}

export interface Attribute {
  width: number;
  values: Float32Array;
}

/** Triangles as glTF has them: right-handed, counter-clockwise, with linear colours and v running down. */
export interface Geometry {
  /** Such as `normal`, `uv`, `uv2`, `color` and `tangent`. A zero normal is a missing one. */
  attributes: { position: Attribute; [kind: string]: Attribute };
  indices: Uint32Array;
  /** The triangles of each material, which lie end to end. */
  groupSizes: number[];
  /** The first triangle of each pair that was a convex quad. */
  quads?: Uint32Array;
  /** The corners of each of the file's faces. One with n corners is the next n - 2 triangles. */
  polygonSizes?: Uint16Array;
  creases?: Creases;
  /** Where it was refined, what it was before: the cage for Catmull-Clark smoothing. */
  cage?: Geometry;
}

export const attribute = (width: number, values: ArrayLike<number>): Attribute => ({
  width,
  values: new Float32Array(values),
});

/** A mesh with UVs, a skin or morph targets was laid out by someone, and keeps its triangles. */
export const isPlain = ({ attributes }: Geometry): boolean =>
  Object.keys(attributes).every((kind) => ['position', 'normal', 'color'].includes(kind));

export const finiteOrZero = (value: number): number => (Number.isFinite(value) ? value : 0);

export const linearFromSrgb = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

export const srgbFromLinear = (value: number): number =>
  value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055;

/** A slot is a place in the indices: a triangle's corner, and the edge that starts there. */
export const nextSlot = (slot: number): number => (slot % 3 === 2 ? slot - 2 : slot + 1);

export function mapAttributes(
  attributes: Geometry['attributes'],
  change: (attribute: Attribute) => Float32Array,
): Geometry['attributes'] {
  const entries = Object.entries(attributes).map(([kind, old]) => [kind, { ...old, values: change(old) }]);
  return Object.fromEntries(entries);
}

/** Cuts off padding, or adds an alpha of 1. */
export function resized({ width, values }: Attribute, to: number): Float32Array {
  if (width === to) return values;
  return new Float32Array((to * values.length) / width).map((_, i) =>
    i % to < width ? values[Math.floor(i / to) * width + (i % to)] : 1,
  );
}

export function pickVertices({ width, values }: Attribute, vertices: ArrayLike<number>): Float32Array {
  const picked = new Float32Array(width * vertices.length);
  for (let i = 0; i < vertices.length; i++) {
    for (let k = 0; k < width; k++) picked[width * i + k] = values[width * vertices[i] + k];
  }
  return picked;
}

export function distance(positions: ArrayLike<number>, a: number, b: number): number {
  const x = positions[3 * a] - positions[3 * b];
  const y = positions[3 * a + 1] - positions[3 * b + 1];
  const z = positions[3 * a + 2] - positions[3 * b + 2];
  return Math.sqrt(x * x + y * y + z * z);
}

export const cornersOf = ({ positions, indices }: Triangles, triangle: number): Vec3[] => [
  vec3At(positions, 3 * indices[3 * triangle]),
  vec3At(positions, 3 * indices[3 * triangle + 1]),
  vec3At(positions, 3 * indices[3 * triangle + 2]),
];

/** A triangle's normal, as long as its area. */
export const areaVector = (corners: Vec3[]): Vec3 =>
  scale(cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0])), 0.5);

/** How far a few roundings to 32 bits may have moved any of these positions. */
export function roundingOf(positions: Float32Array): number {
  let largest = 0;
  for (let i = 0; i < positions.length; i++) largest = Math.max(largest, Math.abs(positions[i]));
  return largest * 2 ** -22;
}

/** For each slot, the one that runs back along its edge, or -1 unless exactly two triangles meet there. */
export function findTwins({ attributes, indices }: Pick<Geometry, 'attributes' | 'indices'>): Int32Array {
  const firsts = mergeEqual(attributes.position.values);
  const corners = indices.map((vertex) => firsts[vertex]);
  const twins = new Int32Array(indices.length).fill(-1);
  const crowded = new Uint8Array(indices.length);
  const edges = new HashChains(indices.length);
  for (let slot = 0; slot < indices.length; slot++) {
    const [a, b] = [corners[slot], corners[nextSlot(slot)]];
    const hash = mixHash(mixHash(1, Math.min(a, b)), Math.max(a, b));
    let other = edges.first(hash);
    for (; other >= 0; other = edges.next(other)) {
      const [c, d] = [corners[other], corners[nextSlot(other)]];
      if ((c === b && d === a) || (c === a && d === b)) break;
    }
    if (other < 0) edges.add(hash, slot);
    else if (!crowded[other] && twins[other] < 0 && corners[other] === b) {
      twins[other] = slot;
      twins[slot] = other;
    } else {
      if (twins[other] >= 0) twins[twins[other]] = -1;
      twins[other] = -1;
      crowded[other] = 1;
    }
  }
  return twins;
}

export function checkGeometry({ attributes, indices }: Geometry): void {
  const { values } = attributes.position;
  if (indices.length === 0) throw new Error('it has no faces.');
  if (!values.every(Number.isFinite)) throw new Error('one of its positions is not a finite number.');
  if (indices.some((vertex) => 3 * vertex >= values.length))
    throw new Error('one of its faces uses a vertex that it does not have.');
}
