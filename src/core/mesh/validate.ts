import { checkChoice, checkFiniteArray, checkObject, refuse, warnOfUnknownKeys } from '../checks.ts';
import type { MeshData } from '../types.ts';
import { extraAttributes } from './extras.ts';
import { MAX_FACE_SIZE } from './quads.ts';

/** The least and the greatest of each coordinate. */
export type UvBounds = Record<'u' | 'v', [number, number]>;

export interface PatchCounts {
  /** A quad counts as two. */
  patchCount: number;
  quadCount: number;
  /** The numbers in a `perPatch` density, which counts the input's patches even where a cage has others. */
  factorCount?: number;
  uvBounds?: UvBounds;
  groupCount?: number;
  hasColors?: boolean;
}

const meshKeys =
  'positions normals frontFace uvs indices faceSizes polygonSizes cage creases colors tangents uvs2 groupSizes skin morphs custom customJoints'.split(
    ' ',
  );

/** The faces and quads that this many corners make. */
function countFaces({ faceSizes = 3, indices }: MeshData, corners: number): [number, number] {
  if (typeof faceSizes !== 'object') {
    if (faceSizes !== 3 && faceSizes !== 4)
      refuse('mesh.faceSizes', `is ${faceSizes}`, 'Use 3 or 4, or a size for each face');
    const each = faceSizes === 3 ? 'three for each triangle' : 'four for each quad';
    if (corners > 0 && corners % faceSizes === 0)
      return [corners / faceSizes, faceSizes === 4 ? corners / 4 : 0];
    return indices
      ? refuse('mesh.indices', `has ${corners} numbers`, `Pass ${each}`)
      : refuse('mesh.positions', `has ${corners} vertices`, `Pass ${each}, or pass indices`);
  }
  let [quads, sum] = [0, 0];
  for (let face = 0; face < faceSizes.length; face++) {
    const size = faceSizes[face];
    if (!Number.isInteger(size) || size < 3 || size > MAX_FACE_SIZE)
      refuse(`mesh.faceSizes[${face}]`, `is ${size}`, `Use a whole number from 3 to ${MAX_FACE_SIZE}`);
    quads += Number(size === 4);
    sum += size;
  }
  if (sum !== corners || sum === 0)
    refuse(
      'mesh.faceSizes',
      `add up to ${sum}`,
      `Pass the sizes of faces that have ${corners} corners in all`,
    );
  return [faceSizes.length, quads];
}

function uvBoundsOf({ uvs }: MeshData): UvBounds {
  const along = (axis: number): [number, number] => {
    let [least, most] = [uvs?.[axis] ?? 0, uvs?.[axis] ?? 0];
    for (let i = axis; uvs && i < uvs.length; i += 2) {
      if (uvs[i] < least) least = uvs[i];
      else if (uvs[i] > most) most = uvs[i];
    }
    return [least, most];
  };
  return { u: along(0), v: along(1) };
}

/** Checks only the lengths, so that a mesh past a limit is refused at once. `known` saves a pass over the UVs. */
export function countPatches(mesh: MeshData, known?: PatchCounts): PatchCounts {
  checkObject('mesh', mesh, '{ positions, normals?, uvs?, indices? }');
  checkChoice('mesh.frontFace', mesh.frontFace ?? 'ccw', ['ccw', 'cw']);
  const count = mesh.positions?.length ?? 0;
  if (count === 0 || count % 3 !== 0) {
    refuse('mesh.positions', `has ${count} numbers`, 'Pass x, y and z for each vertex');
  }
  const corners = mesh.indices?.length ?? count / 3;
  const [faces, quadCount] = countFaces(mesh, corners);
  const patchCount = corners - 2 * faces;
  const sizes = mesh.groupSizes ?? [faces];
  if (!sizes.every((size) => size >>> 0 === size) || sizes.reduce((sum, size) => sum + size, 0) !== faces) {
    refuse(
      'mesh.groupSizes',
      `do not count the ${patchCount > faces ? 'faces' : 'triangles'}`,
      `Pass whole numbers that add up to ${faces}`,
    );
  }
  return {
    patchCount,
    quadCount,
    factorCount: 4 * patchCount - 2 * quadCount,
    uvBounds: known?.uvBounds ?? uvBoundsOf(mesh),
    groupCount: sizes.length,
    hasColors: Boolean(mesh.colors),
  };
}

/** Checks a mesh's values, and returns its indices, made up for an unindexed one. */
export function validateMesh(mesh: MeshData): ArrayLike<number> {
  const { positions, normals, uvs, indices } = mesh;
  const vertexCount = positions.length / 3;
  warnOfUnknownKeys('mesh.', mesh, meshKeys);
  warnOfUnknownKeys('mesh.skin.', mesh.skin, ['joints', 'weights']);
  for (const target of mesh.morphs ?? [])
    warnOfUnknownKeys('mesh.morphs[].', target, ['positions', 'normals']);
  checkFiniteArray('mesh.positions', positions, 3 * vertexCount);
  if (normals) checkFiniteArray('mesh.normals', normals, 3 * vertexCount);
  if (uvs) checkFiniteArray('mesh.uvs', uvs, 2 * vertexCount);
  for (const { key, width } of extraAttributes) {
    if (mesh[key]) checkFiniteArray(`mesh.${key}`, mesh[key], width * vertexCount);
  }
  if (mesh.custom) checkFiniteArray('mesh.custom', mesh.custom, mesh.custom.length);
  if (!indices) return new Uint32Array(vertexCount).map((_, i) => i);

  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >>> 0 !== indices[i] || indices[i] >= vertexCount) {
      refuse(`mesh.indices[${i}]`, `is ${indices[i]}, which is out of range`, `Use 0 to ${vertexCount - 1}`);
    }
  }
  return indices;
}
