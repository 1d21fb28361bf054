import type { Result } from '../types.ts';
import { addScaled, blend, unitOr, vec3At, type Vec3 } from '../vector.ts';

const THIRDS: Vec3 = [1 / 3, 1 / 3, 1 / 3];

function extended(values: Float32Array, by: number): Float32Array {
  const longer = new Float32Array(values.length + by);
  longer.set(values);
  return longer;
}

/** Makes each triangle three around its raised centre, as passes/poke.wgsl does. */
export function poke(mesh: Result, length: number): Result {
  const triangles = mesh.indices.length / 3;
  const positions = extended(mesh.positions, 3 * triangles);
  const normals = extended(mesh.normals, 3 * triangles);
  const uvs = extended(mesh.uvs, 2 * triangles);
  const indices = new Uint32Array(9 * triangles);
  for (let triangle = 0, apex = mesh.positions.length / 3; triangle < triangles; triangle++, apex++) {
    const [a, b, c] = mesh.indices.subarray(3 * triangle);
    const mean = (values: Float32Array): Vec3 =>
      blend(
        [a, b, c].map((corner) => vec3At(values, 3 * corner)),
        THIRDS,
      );
    const normal = unitOr(mean(normals), vec3At(normals, 3 * a));
    positions.set(addScaled(mean(positions), normal, length), 3 * apex);
    normals.set(normal, 3 * apex);
    for (const k of [0, 1]) uvs[2 * apex + k] = (uvs[2 * a + k] + uvs[2 * b + k] + uvs[2 * c + k]) / 3;
    indices.set([a, b, apex, b, c, apex, c, a, apex], 9 * triangle);
  }
  return { positions, normals, uvs, indices };
}
