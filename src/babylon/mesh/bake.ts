import { Material } from '@babylonjs/core/Materials/material.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Result } from '../../core/types.ts';
import type { CustomAttribute } from './source-data.ts';
import { arraysOf } from './streams.ts';

/** An ordinary mesh with this geometry, and the looks and world transform of `like`. */
export function meshFrom(
  result: Result,
  attributes: CustomAttribute[],
  like: Mesh,
  name: string,
  flat: boolean,
): Mesh {
  const mesh = new Mesh(name, like.getScene());
  // Babylon takes no empty arrays.
  if (result.positions.length === 0) return mesh;
  for (const [kind, { values, size }] of arraysOf(result, attributes))
    mesh.setVerticesData(kind, values, false, size);
  mesh.setIndices(result.lines ?? result.indices);
  mesh.releaseSubMeshes();
  let first = 0;
  like.subMeshes.forEach(({ materialIndex }, group) => {
    const count = (result.lines ? 2 : 3) * result.groupSizes![group];
    new SubMesh(materialIndex, 0, mesh.getTotalVertices(), first, count, mesh);
    first += count;
  });
  const { material, sideOrientation, receiveShadows, layerMask, useVertexColors, hasVertexAlpha } = like;
  Object.assign(mesh, {
    material,
    sideOrientation,
    receiveShadows,
    layerMask,
    useVertexColors,
    hasVertexAlpha,
  });
  if (result.lines) mesh.overrideRenderingFillMode = Material.LineListDrawMode;
  if (flat) mesh.removeVerticesData('normal');

  const world = like.computeWorldMatrix(true);
  mesh.rotationQuaternion = mesh.rotation.toQuaternion();
  world.decompose(mesh.scaling, mesh.rotationQuaternion, mesh.position);
  // A shear has no such parts.
  if (!mesh.computeWorldMatrix(true).equalsWithEpsilon(world, 1e-4)) mesh.freezeWorldMatrix(world.clone());
  return mesh;
}
