import { checkNumber, checkObject, refuse } from '../core/checks.ts';
import { tessellateOnCpu } from '../core/cpu/tessellate-on-cpu.ts';
import { joinQuads } from '../core/mesh/join-quads.ts';
import { numberSpecs } from '../core/settings/specs.ts';
import { subdivides } from '../core/subdivision/scheme.ts';
import type { MeshData, Result, Settings, View } from '../core/types.ts';
import { countTriangles, noFaces, type Model, type ModelMesh } from './model.ts';
import { applyTransform } from './transform.ts';

/** What the core takes of a mesh under this smoothing. */
export function meshDataOf({ cage, ...mesh }: ModelMesh, { smoothing }: Partial<Settings>): MeshData {
  const source = cage && subdivides(smoothing) ? { ...mesh, ...noFaces, ...cage } : mesh;
  const { quads, ...data }: MeshData & Partial<ModelMesh> = source;
  for (const key of ['name', 'materials', 'maskGroups', 'fileFromObject'] as const) delete data[key];
  return { ...data, ...(quads && joinQuads(source.positions, source, quads)) };
}

/** The result of tessellating a mesh's `data` in its own space. It has the same place in the file, and the same winding. */
export function withResult(mesh: ModelMesh, data: MeshData, result: Result, { poke }: Settings): ModelMesh {
  const { name, materials, maskGroups, fileFromObject } = mesh;
  return {
    ...result,
    name,
    materials,
    maskGroups,
    ...(fileFromObject && { fileFromObject }),
    ...(data.frontFace && { frontFace: data.frontFace }),
    groupSizes: result.groupSizes ?? [result.indices.length / 3],
    uvs: data.uvs && result.uvs,
    // Poked triangles are shaded flat.
    ...(poke && { normals: undefined, tangents: undefined }),
  };
}

function tessellateMesh(mesh: ModelMesh, settings: Settings, view?: View): ModelMesh {
  const data = meshDataOf(mesh, settings);
  return withResult(mesh, data, tessellateOnCpu(data, settings, view), settings);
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
    return tessellateMesh(applyTransform(mesh), { ...settings, maxTriangles: Math.max(share, 1) }, view);
  });
  return { ...model, meshes };
}
