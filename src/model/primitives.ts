/** Makes one triangle list of a glTF node's primitives and instances, so that their borders stay closed. */
import type { Vec3 } from '../core/vector.ts';
import { DistinctTriples } from './distinct-triples.ts';
import { mapAttributes, pickVertices, type Attribute, type Geometry } from './geometry.ts';
import { axesOf, reverseWinding } from './transform.ts';

export interface Instance {
  /** Laid out as in glTF. */
  matrix: number[];
  /** RGBA, by which the vertex colours are multiplied. */
  color?: ArrayLike<number>;
}

/** Unrolls a strip or a fan, with its winding. */
export function triangleList(run: Uint32Array, topology: 'list' | 'strip' | 'fan'): Uint32Array {
  if (topology === 'list') return run.slice(0, run.length - (run.length % 3));
  const list: number[] = [];
  for (let i = 0; i + 2 < run.length; i++) {
    const [a, b, c] =
      topology === 'fan'
        ? [run[i + 1], run[i + 2], run[0]]
        : [run[i], run[i + 1 + (i % 2)], run[i + 2 - (i % 2)]];
    // Strips are joined by repeating a vertex.
    if (a !== b && b !== c && c !== a) list.push(a, b, c);
  }
  return new Uint32Array(list);
}

/** Multiplies the first three of every `width` numbers by a matrix, given as columns, in place. */
function transform(values: Float32Array, width: number, [a, b, c]: Vec3[], origin = [0, 0, 0]): void {
  for (let i = 0; i < values.length; i += width) {
    const [x, y, z] = [values[i], values[i + 1], values[i + 2]];
    for (let k = 0; k < 3; k++) values[i + k] = a[k] * x + b[k] * y + c[k] * z + origin[k];
  }
}

/** Makes directions unit length, and scales their morph targets' offsets to match. */
function normalize([base, ...offsets]: Attribute[]): void {
  for (let vertex = 0; base.width * vertex < base.values.length; vertex++) {
    const first = base.width * vertex;
    const length = Math.hypot(base.values[first], base.values[first + 1], base.values[first + 2]) || 1;
    for (const { width, values } of [base, ...offsets])
      for (let k = 0; k < 3; k++) values[width * vertex + k] /= length;
  }
}

/** Moves one copy to its place, in place. */
function applyInstance({ attributes, indices }: Geometry, { matrix, color }: Instance): void {
  const { axes, normalAxes, origin, determinant } = axesOf(matrix);
  for (const kind of ['position', 'normal', 'tangent']) {
    if (!attributes[kind]) continue;
    const offsets = Object.keys(attributes).filter((key) => key.endsWith(`:${kind}`));
    const keys = [kind, ...offsets];
    for (const key of keys) {
      const { width, values } = attributes[key];
      transform(
        values,
        width,
        kind === 'normal' ? normalAxes : axes,
        key === 'position' ? origin : undefined,
      );
    }
    if (kind !== 'position') normalize(keys.map((key) => attributes[key]));
  }
  if (color) attributes.color.values.forEach((value, i, all) => (all[i] = value * color[i % 4]));
  if (determinant >= 0) return;
  attributes.tangent?.values.forEach((value, i, all) => (all[i] = i % 4 === 3 ? -value : value));
  reverseWinding(indices);
}

/** A primitive's instances as one geometry, since thousands of small meshes would tessellate slowly. */
export function withInstances(primitive: Geometry, instances: Instance[]): Geometry {
  if (instances.length === 0) return primitive;
  // A primitive may use a few vertices of a buffer that the whole model shares.
  const used = new DistinctTriples();
  const corners = primitive.indices.map((vertex) => used.numberOf(vertex, 0, 0));
  const count = used.columns[0].length;
  const single = mapAttributes(primitive.attributes, (old) => pickVertices(old, used.columns[0]));
  if (instances[0].color) single.color ??= { width: 4, values: new Float32Array(4 * count).fill(1) };

  const attributes = mapAttributes(single, ({ values }) =>
    new Float32Array(values.length * instances.length).map((_, i) => values[i % values.length]),
  );
  const indices = new Uint32Array(corners.length * instances.length).map(
    (_, slot) => corners[slot % corners.length] + count * Math.floor(slot / corners.length),
  );
  instances.forEach((instance, index) => {
    const copy = {
      attributes: mapAttributes(attributes, ({ width, values }) =>
        values.subarray(width * count * index, width * count * (index + 1)),
      ),
      indices: indices.subarray(corners.length * index, corners.length * (index + 1)),
      groupSizes: primitive.groupSizes,
    };
    applyInstance(copy, instance);
  });
  return { attributes, indices, groupSizes: [indices.length / 3] };
}

/** Each part keeps its groups. */
export function concatenate(parts: Geometry[]): Geometry {
  if (parts.length === 1) return parts[0];
  const counts = parts.map(({ attributes }) => attributes.position.values.length / 3);
  const total = counts.reduce((sum, count) => sum + count);
  const groupSizes = parts.flatMap((part) => part.groupSizes);
  const indices = new Uint32Array(3 * groupSizes.reduce((sum, size) => sum + size));
  const attributes = {} as Geometry['attributes'];
  let [firstVertex, firstSlot] = [0, 0];
  parts.forEach((part, index) => {
    for (const [kind, { width, values }] of Object.entries(part.attributes)) {
      attributes[kind] ??= { width, values: new Float32Array(width * total).fill(kind === 'color' ? 1 : 0) };
      attributes[kind].values.set(values, width * firstVertex);
    }
    indices.set(
      part.indices.map((vertex) => vertex + firstVertex),
      firstSlot,
    );
    firstVertex += counts[index];
    firstSlot += part.indices.length;
  });
  // No value stands for a missing tangent. Without any, materials derive them from the UVs.
  if (!parts.every((part) => part.attributes.tangent)) delete attributes.tangent;
  return { attributes, indices, groupSizes };
}
