import { cross, dot, identity, scale, vec3At, type Vec3 } from '../core/vector.ts';
import type { ModelMesh } from './model.ts';

/** A matrix as its columns. */
export function axesOf(matrix: ArrayLike<number>): {
  axes: Vec3[];
  normalAxes: Vec3[];
  origin: Vec3;
  determinant: number;
} {
  const [x, y, z, origin] = [0, 4, 8, 12].map((first) => vec3At(matrix, first));
  const determinant = dot(cross(x, y), z);
  // The inverse transpose, up to a positive factor.
  const normalAxes = [cross(y, z), cross(z, x), cross(x, y)].map((axis) =>
    scale(axis, determinant < 0 ? -1 : 1),
  );
  return { axes: [x, y, z], normalAxes, origin, determinant };
}

/** Whether a matrix is more than the translation, rotation and scale that a glTF node can hold. */
export function isSheared(matrix: ArrayLike<number>): boolean {
  const { axes } = axesOf(matrix);
  return axes.some((a, k) => {
    const b = axes[(k + 1) % 3];
    return dot(a, b) ** 2 > 1e-11 * dot(a, a) * dot(b, b);
  });
}

/** Turns every triangle over, in place. */
export function reverseWinding(indices: Uint32Array): void {
  for (let slot = 0; slot < indices.length; slot += 3) {
    const second = indices[slot + 1];
    indices[slot + 1] = indices[slot + 2];
    indices[slot + 2] = second;
  }
}

/** Multiplies the first three of every `width` numbers by a matrix, given as columns. Directions stay unit length. */
function transformed(values: Float32Array, width: number, [a, b, c]: Vec3[], origin?: Vec3): Float32Array {
  const result = values.slice();
  for (let i = 0; i < values.length; i += width) {
    const x = a[0] * values[i] + b[0] * values[i + 1] + c[0] * values[i + 2];
    const y = a[1] * values[i] + b[1] * values[i + 1] + c[1] * values[i + 2];
    const z = a[2] * values[i] + b[2] * values[i + 1] + c[2] * values[i + 2];
    const length = Math.sqrt(x * x + y * y + z * z);
    // glTF refuses a direction of no length.
    result[i] = origin ? x + origin[0] : length ? x / length : 1;
    result[i + 1] = origin ? y + origin[1] : length ? y / length : 0;
    result[i + 2] = origin ? z + origin[2] : length ? z / length : 0;
  }
  return result;
}

/** Moves a mesh into the file's space, where it is counter-clockwise from outside. */
export function applyTransform({ fileFromObject = identity, frontFace, ...mesh }: ModelMesh): ModelMesh {
  const { axes, normalAxes, origin, determinant } = axesOf(fileFromObject);
  const mirrors = determinant < 0;
  const sign = mirrors ? -1 : 1;
  const positions = transformed(mesh.positions, 3, axes, origin);
  const normals = mesh.normals && transformed(mesh.normals, 3, normalAxes);
  const tangents = mesh.tangents && transformed(mesh.tangents, 4, axes);
  for (let i = 3; tangents && i < tangents.length; i += 4) tangents[i] = tangents[i] < 0 ? -sign : sign;

  const indices = mesh.indices.slice();
  if (mirrors !== (frontFace === 'cw')) reverseWinding(indices);
  return { ...mesh, positions, normals, tangents, indices };
}
