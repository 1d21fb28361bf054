import { checkChoice, checkFiniteArray, checkObject, refuse } from '../checks.ts';
import type { MeshData } from '../types.ts';
import { extraAttributes } from './extras.ts';

/** Checks only the lengths, so that a mesh past a limit is refused at once. */
export function countPatches(mesh: MeshData): number {
  checkObject('mesh', mesh, '{ positions, normals?, uvs?, indices? }');
  const { positions, indices } = mesh;
  checkChoice('mesh.frontFace', mesh.frontFace ?? 'ccw', ['ccw', 'cw']);
  const count = positions?.length ?? 0;
  if (count === 0 || count % 3 !== 0) {
    refuse('mesh.positions', `has ${count} numbers`, 'Pass x, y and z for each vertex');
  }
  if (!indices && count % 9 !== 0) {
    refuse('mesh.positions', `has ${count / 3} vertices`, 'Pass three for each triangle, or pass indices');
  }
  if (indices && (indices.length === 0 || indices.length % 3 !== 0)) {
    refuse('mesh.indices', `has ${indices.length} numbers`, 'Pass three for each triangle');
  }
  const patchCount = indices ? indices.length / 3 : count / 9;
  const sizes = mesh.groupSizes ?? [patchCount];
  if (
    !sizes.every((size) => size >>> 0 === size) ||
    sizes.reduce((sum, size) => sum + size, 0) !== patchCount
  ) {
    refuse(
      'mesh.groupSizes',
      'do not count the triangles',
      `Pass whole numbers that add up to ${patchCount}`,
    );
  }
  return patchCount;
}

/** Checks a mesh's values, and returns its indices, made up for an unindexed one. */
export function validateMesh(mesh: MeshData): ArrayLike<number> {
  const { positions, normals, uvs, indices } = mesh;
  const vertexCount = positions.length / 3;
  checkFiniteArray('mesh.positions', positions, 3 * vertexCount);
  if (normals) checkFiniteArray('mesh.normals', normals, 3 * vertexCount);
  if (uvs) checkFiniteArray('mesh.uvs', uvs, 2 * vertexCount);
  for (const { key, width } of extraAttributes) {
    if (mesh[key]) checkFiniteArray(`mesh.${key}`, mesh[key], width * vertexCount);
  }
  if (!indices) return new Uint32Array(vertexCount).map((_, i) => i);

  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >>> 0 !== indices[i] || indices[i] >= vertexCount) {
      refuse(`mesh.indices[${i}]`, `is ${indices[i]}, which is out of range`, `Use 0 to ${vertexCount - 1}`);
    }
  }
  return indices;
}
