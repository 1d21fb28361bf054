import { extraAttributes } from '../mesh/extras.ts';
import type { Result } from '../types.ts';
import { addScaled, unitOr, vec3At } from '../vector.ts';
import { squareTangents } from './extras.ts';

const attributes = [
  { key: 'positions', width: 3 },
  { key: 'normals', width: 3 },
  { key: 'uvs', width: 2 },
  ...extraAttributes,
] as const;

/** The values, followed by their mean over each triangle. */
function withCentroids(values: Float32Array, width: number, indices: Uint32Array): Float32Array {
  const longer = new Float32Array(values.length + (width * indices.length) / 3);
  longer.set(values);
  for (let slot = 0, at = values.length; slot < indices.length; slot += 3) {
    for (let k = 0; k < width; k++) {
      longer[at++] =
        (values[width * indices[slot] + k] +
          values[width * indices[slot + 1] + k] +
          values[width * indices[slot + 2] + k]) /
        3;
    }
  }
  return longer;
}

/** Makes each triangle three around its raised centre, as gpu/passes/poke.wgsl does. */
export function poke(mesh: Result, length: number): Result {
  const poked: Result = { ...mesh, indices: new Uint32Array(3 * mesh.indices.length) };
  for (const { key, width } of attributes)
    if (mesh[key]) poked[key] = withCentroids(mesh[key], width, mesh.indices);
  if (mesh.custom?.length)
    poked.custom = withCentroids(mesh.custom, (3 * mesh.custom.length) / mesh.positions.length, mesh.indices);
  if (mesh.groupSizes) poked.groupSizes = mesh.groupSizes.map((size) => 3 * size);

  const { positions, normals } = poked;
  const firstApex = mesh.positions.length / 3;
  for (let slot = 0, apex = firstApex; slot < mesh.indices.length; slot += 3, apex++) {
    const [a, b, c] = vec3At(mesh.indices, slot);
    const normal = unitOr(vec3At(normals, 3 * apex), vec3At(normals, 3 * a));
    positions.set(addScaled(vec3At(positions, 3 * apex), normal, length), 3 * apex);
    normals.set(normal, 3 * apex);
    poked.indices.set([a, b, apex, b, c, apex, c, a, apex], 3 * slot);
  }
  squareTangents(poked, firstApex);
  return poked;
}
