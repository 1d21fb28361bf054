import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { Matrix, type Quaternion } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { meshDataOf } from '../../../babylon/mesh/source-data.ts';
import { displacementSpace } from '../../../core/settings/displacement-space.ts';
import type { ResolvedDisplacement } from '../../../core/settings/resolve.ts';
import { withMapWorker } from './worker-client.ts';
import type { Projection } from '../../../model/project-uvs.ts';
import { moveLike } from './remapped-motion.ts';

/** The matrix from a mesh to the space in which the core lays a triplanar map. */
export const displacementFromObject = (
  world: ArrayLike<number>,
  units: 'object' | 'world' = 'object',
): number[] => displacementSpace(world, { units } as ResolvedDisplacement).displacementFromObject;

function transformed(positions: Float32Array, m: ArrayLike<number>): Float32Array {
  const result = new Float32Array(positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    for (let k = 0; k < 3; k++)
      result[at + k] =
        m[k] * positions[at] + m[4 + k] * positions[at + 1] + m[8 + k] * positions[at + 2] + m[12 + k];
  }
  return result;
}

function gather(values: Float32Array, width: number, origins: Uint32Array): Float32Array {
  const result = new Float32Array(width * origins.length);
  for (let vertex = 0; vertex < origins.length; vertex++) {
    for (let k = 0; k < width; k++) result[width * vertex + k] = values[width * origins[vertex] + k];
  }
  return result;
}

/**
 * A child of `source` with its shape and material, but no tangents, which would not turn with a normal map.
 * Given a projection, that makes its UVs, and the source's own become its second set. Given a turn, its vertices
 * take that, and its node the opposite.
 */
export async function remappedMesh(source: Mesh, projection?: Projection, turn?: Quaternion): Promise<Mesh> {
  const data = meshDataOf(source);
  const rotation = turn?.toRotationMatrix(new Matrix()) ?? Matrix.Identity();
  data.positions = transformed(data.positions, rotation.m);
  data.normals &&= transformed(data.normals, rotation.m);
  const world = rotation.transpose().multiply(source.computeWorldMatrix(true)).m;
  const space = projection?.mapping === 'triplanar' ? displacementFromObject(world, 'world') : world;
  const projected =
    projection &&
    (await withMapWorker((jobs) =>
      jobs.project(transformed(data.positions, space), data.indices as Uint32Array, projection),
    ));
  const copy = (values: Float32Array | undefined, width: number): Float32Array | undefined =>
    values && projected ? gather(values, width, projected.origins) : values;

  const mesh = new Mesh(source.name, source.getScene(), { parent: source });
  mesh.rotationQuaternion = turn?.conjugate() ?? null;
  Object.assign(new VertexData(), {
    positions: copy(data.positions, 3),
    normals: copy(data.normals, 3),
    colors: copy(data.colors, 4),
    uvs: projected?.uvs ?? data.uvs,
    uvs2: copy(projected ? data.uvs : data.uvs2, 2),
    indices: projected?.indices ?? data.indices,
  }).applyToMesh(mesh);
  const { material, sideOrientation, hasVertexAlpha, useVertexColors, receiveShadows } = source;
  Object.assign(mesh, { material, sideOrientation, hasVertexAlpha, useVertexColors, receiveShadows });
  // Joints and targets are given in the source's own axes.
  if (!turn) moveLike(mesh, source, copy);

  mesh.releaseSubMeshes();
  let start = 0;
  data.groupSizes!.forEach((triangles, group) => {
    const { materialIndex } = source.subMeshes[group];
    new SubMesh(materialIndex, 0, mesh.getTotalVertices(), start, 3 * triangles, mesh);
    start += 3 * triangles;
  });
  mesh.computeWorldMatrix(true);
  return mesh;
}

export const hasTangents = (mesh: Mesh): boolean => mesh.isVerticesDataPresent(VertexBuffer.TangentKind);
