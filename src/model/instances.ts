import { cross, dot, type Vec3 } from '../core/vector.ts';
import { DistinctTriples } from './distinct-triples.ts';
import { mapAttributes, pickVertices, type Geometry } from './geometry.ts';

export interface Instance {
  /** Laid out as in glTF. */
  matrix: number[];
  /** RGBA, by which the vertex colours are multiplied. */
  color?: ArrayLike<number>;
}

/** Multiplies the first three of every `width` numbers by a matrix, given as columns, in place. */
function transform(values: Float32Array, width: number, [a, b, c]: Vec3[], origin = [0, 0, 0]): void {
  for (let i = 0; i < values.length; i += width) {
    const [x, y, z] = [values[i], values[i + 1], values[i + 2]];
    for (let k = 0; k < 3; k++) values[i + k] = a[k] * x + b[k] * y + c[k] * z + origin[k];
  }
}

/** Makes directions unit length, and scales their morph targets' offsets to match. */
function normalize([base, ...offsets]: { width: number; values: Float32Array }[]): void {
  for (let vertex = 0; base.width * vertex < base.values.length; vertex++) {
    const first = base.width * vertex;
    const length = Math.hypot(base.values[first], base.values[first + 1], base.values[first + 2]) || 1;
    for (const { width, values } of [base, ...offsets])
      for (let k = 0; k < 3; k++) values[width * vertex + k] /= length;
  }
}

/** Moves one copy to its place, in place. */
function applyInstance({ attributes, indices }: Geometry, { matrix, color }: Instance): void {
  const [x, y, z, origin] = [0, 4, 8, 12].map((first) => matrix.slice(first, first + 3) as Vec3);
  const sign = dot(cross(x, y), z) < 0 ? -1 : 1;
  // The inverse transpose, up to a positive factor.
  const normalAxes = [cross(y, z), cross(z, x), cross(x, y)].map((axis) => axis.map((v) => sign * v) as Vec3);

  for (const kind of ['position', 'normal', 'tangent']) {
    if (!attributes[kind]) continue;
    const offsets = Object.keys(attributes).filter((key) => key.endsWith(`:${kind}`));
    const keys = [kind, ...offsets];
    for (const key of keys) {
      const { width, values } = attributes[key];
      transform(
        values,
        width,
        kind === 'normal' ? normalAxes : [x, y, z],
        key === 'position' ? origin : undefined,
      );
    }
    if (kind !== 'position') normalize(keys.map((key) => attributes[key]));
  }
  if (color) attributes.color.values.forEach((value, i, all) => (all[i] = value * color[i % 4]));
  if (sign > 0) return;
  attributes.tangent?.values.forEach((value, i, all) => (all[i] = i % 4 === 3 ? -value : value));
  for (let slot = 0; slot < indices.length; slot += 3) indices.subarray(slot + 1, slot + 3).reverse();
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
