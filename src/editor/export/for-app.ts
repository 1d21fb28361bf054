/** The model without its displacement, with what `TessellatedMesh.restore` needs to bring that back. */
import type { TessellatedMesh } from '../../babylon/index.ts';
import { idOf, save, SAVED_KEY, type Saved } from '../../babylon/mesh/saving.ts';
import { frontFaceOf, meshDataOf } from '../../babylon/mesh/source-data.ts';
import { Source } from '../../babylon/mesh/source.ts';
import { TextureMap } from '../../core/gpu/textures/texture-map.ts';
import { mapsIn } from '../../core/settings/maps.ts';
import { subdivides } from '../../core/subdivision/scheme.ts';
import type { MeshData, Settings } from '../../core/types.ts';
import { withTrueNormals } from '../../io/project/export-settings.ts';
import type { ModelMesh } from '../../model/model.ts';
import { applyTransform, isSheared, reverseWinding } from '../../model/transform.ts';
import { gltfFromObjectOf } from '../scene/file-space.ts';
import { addMaterials, leftOutOf, normalMapsShowDisplacement, shownMeshes } from './capture.ts';
import type { Capture, CapturedScene } from './capture.ts';
import { materialsOf, MaterialTable } from './materials.ts';

/** Its maps still hold their floats, which the worker packs. */
async function savedOf(mesh: TessellatedMesh, sizes: number[], trueNormals: boolean): Promise<Saved> {
  const { drawing } = Source.of(mesh.sourceMesh)!;
  for (const [, map] of mapsIn(drawing.shared.resolved)) if (map instanceof TextureMap) await map.read();
  const saved = save(drawing, (map) => ({
    id: idOf(map),
    width: map.width,
    height: map.height,
    data: map.data,
  }));
  const settings = saved.settings as unknown as Settings;
  if (!subdivides(settings.smoothing)) saved.faceSizes = saved.creases = undefined;
  if (trueNormals) Object.assign(settings, withTrueNormals(settings));
  // glTF has no empty primitives.
  settings.groups &&= settings.groups.filter((_, group) => sizes[group] > 0);
  return { ...saved, sharesVertices: true, world: Array.from(mesh.sourceMesh.computeWorldMatrix(true).m) };
}

/** A refined mesh is subdivided from what it was before. */
function exportedData({ sourceMesh, settings }: TessellatedMesh): MeshData {
  const { cage } = Source.of(sourceMesh)!.drawing.geometry.data;
  return cage && subdivides(settings.smoothing) ? cage : meshDataOf(sourceMesh);
}

/** Each mesh keeps its own space and the order of its vertices, on which its tessellation depends. */
export async function captureForApp(content: CapturedScene): Promise<Capture> {
  const [shown, table] = [shownMeshes(content), new MaterialTable()];
  if (shown.length === 0) throw new Error('No tessellated mesh is shown.');
  const meshes: ModelMesh[] = [];
  for (const mesh of shown) {
    const source = mesh.sourceMesh;
    const { positions, indices, groupSizes, normals, uvs, colors, tangents, uvs2 } = exportedData(mesh);
    let captured: ModelMesh = {
      ...{ name: source.name, positions, normals, uvs, colors, tangents, uvs2, materials: [] },
      indices: Uint32Array.from(indices!),
      groupSizes: groupSizes!,
      fileFromObject: gltfFromObjectOf(source, content),
    };
    if (frontFaceOf(mesh.sourceMesh) === 'cw') reverseWinding(captured.indices);
    const trueNormals = !normalMapsShowDisplacement(mesh);
    const saved = await savedOf(mesh, captured.groupSizes, trueNormals);
    await addMaterials(table, mesh, captured, { trueNormals, scale: 1 });
    if (isSheared(captured.fileFromObject!)) {
      captured = applyTransform(captured);
      saved.world = Array.from(content.gltfFromWorld.clone().invert().m);
      table.omitted.add(`the exact displacement of ${source.name}, whose transform glTF cannot hold`);
    }
    if (
      trueNormals &&
      mesh.settings.displacement &&
      materialsOf(mesh).some((material) => material?.bumpTexture)
    )
      table.omitted.add('the normal maps that glTF can neither project nor fade');
    if (mesh.settings.stamp && !saved.settings.stamp) table.omitted.add('the tracks');
    meshes.push({ ...captured, extras: { [SAVED_KEY]: saved } });
  }
  return {
    model: { name: content.title, meshes, materials: table.materials, images: table.textures.images },
    coarsened: false,
    omitted: [...leftOutOf(content, shown), ...table.omitted],
  };
}
