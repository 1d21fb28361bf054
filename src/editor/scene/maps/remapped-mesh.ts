import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { Matrix, type Quaternion } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { meshDataOf } from '../../../babylon/mesh/source-data.ts';
import { displacementSpace } from '../../../core/settings/displacement-space.ts';
import type { ResolvedDisplacement } from '../../../core/settings/resolve.ts';
import type { MeshData } from '../../../core/types.ts';
import { renumberCreases } from '../../../model/creases.ts';
import type { Triangles } from '../../../model/geometry.ts';
import { withoutNoise } from '../../../model/transform.ts';
import type { Part } from '../content.ts';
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

export function trianglesInWorld(mesh: Mesh): Triangles {
  const { positions, indices } = meshDataOf(mesh);
  return {
    positions: transformed(positions, withoutNoise([...mesh.computeWorldMatrix(true).m])),
    indices: indices as Uint32Array,
  };
}

function gather(values: Float32Array, width: number, origins: Uint32Array): Float32Array {
  const result = new Float32Array(width * origins.length);
  for (let vertex = 0; vertex < origins.length; vertex++) {
    for (let k = 0; k < width; k++) result[width * vertex + k] = values[width * origins[vertex] + k];
  }
  return result;
}

type Copy = (values: Float32Array | undefined, width: number) => Float32Array | undefined;

/** Its triangles keep their order. `copy` lays out any other attribute as its vertices are. */
async function remap(
  source: Mesh,
  data: MeshData,
  projection?: Projection,
  turn?: Quaternion,
): Promise<{ data: MeshData; copy: Copy }> {
  const rotation = turn?.toRotationMatrix(new Matrix()) ?? Matrix.Identity();
  const positions = transformed(data.positions, rotation.m);
  const world = withoutNoise(rotation.transpose().multiply(source.computeWorldMatrix(true)).m);
  const space = projection?.mapping === 'triplanar' ? displacementFromObject(world, 'world') : world;
  const isOwn = projection?.mapping === 'atlas' && projection.inObjectSpace;
  const projected =
    projection &&
    (await withMapWorker((jobs) =>
      jobs.project(
        isOwn ? data.positions : transformed(positions, space),
        data.indices as Uint32Array,
        projection,
      ),
    ));
  const copy: Copy = (values, width) =>
    values && projected ? gather(values, width, projected.origins) : values;
  return {
    copy,
    data: {
      positions: copy(positions, 3)!,
      normals: copy(data.normals && transformed(data.normals, rotation.m), 3),
      colors: copy(data.colors, 4),
      uvs: projected?.uvs ?? data.uvs,
      uvs2: copy(projected ? data.uvs : data.uvs2, 2),
      indices: projected?.indices ?? data.indices,
      groupSizes: data.groupSizes,
    },
  };
}

/** A part's remapped mesh, with its cage and creases to match. */
export async function remappedPart(
  own: Part,
  projection?: Projection,
  turn?: Quaternion,
): Promise<Pick<Part, 'mesh' | 'cage' | 'creases'>> {
  const cage = own.cage && (await remap(own.mesh, own.cage, projection, turn)).data;
  const mesh = await remappedMesh(own.mesh, projection, turn);
  const indicesOf = (part: Pick<Part, 'mesh' | 'cage'>): ArrayLike<number> =>
    (part.cage ?? meshDataOf(part.mesh)).indices!;
  const creases = own.creases && renumberCreases(own.creases, indicesOf(own), indicesOf({ mesh, cage }));
  return { mesh, cage, creases };
}

/**
 * A child of `source` with its shape and material, but no tangents, which would not turn with a normal map.
 * Given a projection, that makes its UVs, and the source's own become its second set. Given a turn, its vertices
 * take that, and its node the opposite.
 */
export async function remappedMesh(source: Mesh, projection?: Projection, turn?: Quaternion): Promise<Mesh> {
  const { data, copy } = await remap(source, meshDataOf(source), projection, turn);
  const mesh = new Mesh(source.name, source.getScene(), { parent: source });
  mesh.rotationQuaternion = turn?.conjugate() ?? null;
  Object.assign(new VertexData(), data).applyToMesh(mesh);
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
