/** The model without its displacement, with what `TessellatedMesh.restore` needs to bring that back. */
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Node } from '@babylonjs/core/node.js';
import type { TessellatedMesh } from '../../babylon/index.ts';
import { idOf, save, SAVED_KEY, type Saved } from '../../babylon/mesh/saving.ts';
import { meshDataOf } from '../../babylon/mesh/source-data.ts';
import { Source } from '../../babylon/mesh/source.ts';
import { TextureMap } from '../../core/gpu/textures/texture-map.ts';
import { mapsIn } from '../../core/settings/maps.ts';
import type { Settings } from '../../core/types.ts';
import { identity, multiply } from '../../core/vector.ts';
import type { ModelMesh } from '../../model/model.ts';
import { applyTransform, isSheared, reverseWinding } from '../../model/transform.ts';
import { addMaterials, frontFaceOf, motionOf, normalMapsShowDisplacement, shownMeshes } from './capture.ts';
import type { Capture, CapturedScene } from './capture.ts';
import { materialsOf, MaterialTable } from './materials.ts';
import { withTrueNormals } from './surfaces.ts';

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
  if (trueNormals) Object.assign(settings, withTrueNormals(settings));
  // glTF has no empty primitives.
  settings.groups &&= settings.groups.filter((_, group) => sizes[group] > 0);
  return { ...saved, sharesVertices: true, world: Array.from(mesh.sourceMesh.computeWorldMatrix(true).m) };
}

/** The way through the editor's world adds rounding errors, so an opened model's own nodes are used if they agree with it. */
function nodeMatrixOf(mesh: Mesh, { gltfFromWorld }: CapturedScene): number[] {
  const throughWorld = multiply(gltfFromWorld.m, mesh.computeWorldMatrix(true).m);
  let own = identity;
  // The last two are the model's root, and the node with which the editor places it.
  for (let node: Node = mesh; node instanceof TransformNode && node.parent?.parent; node = node.parent) {
    const turn = node.rotationQuaternion ?? node.rotation.toQuaternion();
    own = multiply(Matrix.Compose(node.scaling, turn, node.position).m, own);
  }
  const tolerance = 1e-5 * Math.max(...[...throughWorld, ...gltfFromWorld.m].map(Math.abs));
  return throughWorld.every((value, at) => Math.abs(value - own[at]) < tolerance) ? [...own] : throughWorld;
}

/** Each mesh keeps its own space and the order of its vertices, on which its tessellation depends. */
export async function captureForApp(content: CapturedScene): Promise<Capture> {
  const [shown, table] = [shownMeshes(content), new MaterialTable()];
  if (shown.length === 0) throw new Error('No tessellated mesh is shown.');
  const meshes: ModelMesh[] = [];
  for (const mesh of shown) {
    const source = mesh.sourceMesh;
    const { positions, indices, groupSizes, normals, uvs, colors, tangents, uvs2 } = meshDataOf(source);
    let captured: ModelMesh = {
      ...{ name: source.name, positions, normals, uvs, colors, tangents, uvs2, materials: [] },
      indices: indices as Uint32Array,
      groupSizes: groupSizes!,
      fileFromObject: nodeMatrixOf(source, content),
    };
    if (frontFaceOf(mesh) === 'cw') reverseWinding(captured.indices);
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
    fileFromWorld: content.gltfFromWorld,
    coarsened: false,
    omitted: [...motionOf(content, shown), ...table.omitted],
  };
}
