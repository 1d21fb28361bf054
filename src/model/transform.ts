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

/** How much a matrix enlarges, on average. */
export const scaleOf = (matrix: ArrayLike<number>): number => Math.cbrt(Math.abs(axesOf(matrix).determinant));

/** A quarter turn leaves traces in place of zeros, which would decide the side of a seam that a vertex on it falls on. */
export function withoutNoise(matrix: ArrayLike<number>): number[] {
  const least = 1e-12 * scaleOf(matrix);
  return Array.from(matrix, (value, at) => (at < 12 && Math.abs(value) < least ? 0 : value));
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
function transform(values: Float32Array, width: number, [a, b, c]: Vec3[], origin?: Vec3): void {
  for (let i = 0; i < values.length; i += width) {
    const x = a[0] * values[i] + b[0] * values[i + 1] + c[0] * values[i + 2];
    const y = a[1] * values[i] + b[1] * values[i + 1] + c[1] * values[i + 2];
    const z = a[2] * values[i] + b[2] * values[i + 1] + c[2] * values[i + 2];
    const length = Math.sqrt(x * x + y * y + z * z);
    // glTF refuses a direction of no length.
    values[i] = origin ? x + origin[0] : length ? x / length : 1;
    values[i + 1] = origin ? y + origin[1] : length ? y / length : 0;
    values[i + 2] = origin ? z + origin[2] : length ? z / length : 0;
  }
}

/** As `applyTransform`, but it overwrites the mesh's arrays. */
export function applyTransformInPlace({
  fileFromObject = identity,
  frontFace,
  ...mesh
}: ModelMesh): ModelMesh {
  const { axes, normalAxes, origin, determinant } = axesOf(fileFromObject);
  const { positions, normals, tangents, indices } = mesh;
  const mirrors = determinant < 0;
  const sign = mirrors ? -1 : 1;
  transform(positions, 3, axes, origin);
  if (normals) transform(normals, 3, normalAxes);
  if (tangents) transform(tangents, 4, axes);
  for (let i = 3; tangents && i < tangents.length; i += 4) tangents[i] = tangents[i] < 0 ? -sign : sign;
  if (mirrors !== (frontFace === 'cw')) reverseWinding(indices);
  mesh.cage &&= applyTransform({ ...mesh.cage, fileFromObject, frontFace });
  return mesh;
}

/** Moves a mesh into the file's space, where it is counter-clockwise from outside. */
export const applyTransform = (mesh: ModelMesh): ModelMesh =>
  applyTransformInPlace({
    ...mesh,
    positions: mesh.positions.slice(),
    normals: mesh.normals?.slice(),
    tangents: mesh.tangents?.slice(),
    indices: mesh.indices.slice(),
  });
