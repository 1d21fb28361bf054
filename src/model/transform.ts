import { cross, dot, type Vec3 } from '../core/vector.ts';
import { compact, dropCollapsed } from './compact.ts';
import type { CapturedMesh, ExportMesh } from './model.ts';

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

/** Moves a mesh into the file's space, and winds it to face outward there. */
export function bake({ fileFromObject, frontFace, ...mesh }: CapturedMesh): ExportMesh {
  const [x, y, z, origin] = [0, 4, 8, 12].map((first) => fileFromObject.slice(first, first + 3) as Vec3);
  const mirrors = dot(cross(x, y), z) < 0;
  const sign = mirrors ? -1 : 1;
  // The inverse transpose, up to a positive factor.
  const normalAxes = [cross(y, z), cross(z, x), cross(x, y)].map((axis) => axis.map((v) => sign * v) as Vec3);

  const positions = transformed(mesh.positions, 3, [x, y, z], origin);
  const normals = mesh.normals && transformed(mesh.normals, 3, normalAxes);
  const tangents = mesh.tangents && transformed(mesh.tangents, 4, [x, y, z]);
  for (let i = 3; tangents && i < tangents.length; i += 4) tangents[i] = tangents[i] < 0 ? -sign : sign;

  const indices = mesh.indices.slice();
  if (mirrors !== (frontFace === 'cw')) {
    for (let i = 0; i < indices.length; i += 3) {
      indices[i + 1] = mesh.indices[i + 2];
      indices[i + 2] = mesh.indices[i + 1];
    }
  }
  return compact(dropCollapsed({ ...mesh, positions, normals, tangents, indices }));
}
