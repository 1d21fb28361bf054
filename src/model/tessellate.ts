import { checkNumber, checkObject, refuse } from '../core/checks.ts';
import { tessellateOnCpu } from '../core/cpu/tessellate-on-cpu.ts';
import { joinQuads } from '../core/mesh/join-quads.ts';
import { numberSpecs } from '../core/settings/specs.ts';
import type { Settings, View } from '../core/types.ts';
import { countTriangles, type Model, type ModelMesh } from './model.ts';
import { applyTransform } from './transform.ts';

function tessellateMesh(mesh: ModelMesh, settings: Settings, view?: View): ModelMesh {
  const { name, materials, quads, ...data } = applyTransform(mesh);
  const result = tessellateOnCpu(
    { ...data, ...(quads && joinQuads(data.positions, data, quads)) },
    settings,
    view,
  );
  return {
    ...result,
    name,
    materials,
    groupSizes: result.groupSizes ?? [result.indices.length / 3],
    uvs: data.uvs && result.uvs,
    // Poked triangles are shaded flat.
    ...(settings.poke && { normals: undefined, tangents: undefined }),
  };
}

/**
 * Tessellates every mesh on the CPU, and leaves `model` as it is. Lengths are in the file's units. The meshes share
 * `maxTriangles` by their sizes. Only a density that follows a camera needs `view`.
 */
export function tessellateModel(model: Model, settings: Settings, view?: View): Model {
  checkObject('settings', settings, '{ density }');
  if (settings.isolines) refuse('isolines', 'makes lines, and a model holds triangles', 'Leave it out');
  const { maxTriangles = numberSpecs.maxTriangles.default } = settings;
  const budgetPerTriangle =
    checkNumber('maxTriangles', maxTriangles, numberSpecs.maxTriangles) / countTriangles(model.meshes);
  const meshes = model.meshes.map((mesh) => {
    const share = Math.round(budgetPerTriangle * countTriangles([mesh]));
    return tessellateMesh(mesh, { ...settings, maxTriangles: Math.max(share, 1) }, view);
  });
  return { ...model, meshes };
}
