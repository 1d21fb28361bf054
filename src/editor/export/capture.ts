import type { Scene } from '@babylonjs/core/scene.js';
import { transfer } from 'comlink';
import { TessellatedMesh } from '../../babylon/index.ts';
import { tessellationOf } from '../../babylon/mesh/lookup.ts';
import { frontFaceOf } from '../../babylon/mesh/source-data.ts';
import { cageDataOf } from '../../core/subdivision/polygons.ts';
import { subdivides } from '../../core/subdivision/scheme.ts';
import type { MeshData, View } from '../../core/types.ts';
import type { BakeSettings } from '../../io/bake/settings.ts';
import { formats, type Format } from '../../io/write/formats.ts';
import type { OnStep } from '../../io/write/write-model.ts';
import type { Model, ModelMesh } from '../../model/model.ts';
import { axesOf } from '../../model/transform.ts';
import type { SceneContent } from '../scene/content.ts';
import { fileFromObjectOf } from '../scene/file-space.ts';
import { shadingOf } from '../scene/maps/mapping-plugin.ts';
import { hasCopies } from '../scene/maps/measures.ts';
import { pickableMeshes } from '../scene/picked-meshes.ts';
import { bakeSettingsOf, inputOf, needsScene } from './bake-inputs.ts';
import type { ExportChoices } from './choices.ts';
import { materialsOf, MaterialTable } from './materials.ts';
import { readUnculled, readWithoutCamera, settle } from './surfaces.ts';

export interface Capture {
  model: Model;
  /** For each mesh, if the model is still to be tessellated. */
  bake?: { settings: BakeSettings[]; objectViews: View[] };
  /** The device or the budget could not hold the whole surface at its density. */
  coarsened: boolean;
  /** What the scene has that the file will lack. */
  omitted: string[];
}

export type CapturedScene = Pick<
  SceneContent,
  'title' | 'parts' | 'animations' | 'fileFromWorld' | 'gltfFromWorld' | 'space' | 'isOwnScene'
>;

export function shownMeshes({ parts }: CapturedScene): TessellatedMesh[] {
  return parts
    .flatMap(({ mesh }) => mesh.getChildren((child) => child instanceof TessellatedMesh) as TessellatedMesh[])
    .filter((mesh) => mesh.isEnabled() && mesh.isVisible && mesh.sourceMesh.isVisible);
}

/** Whether a GLB's normal maps can shade the displacement. glTF neither projects a map nor fades it. */
export function normalMapsShowDisplacement(mesh: TessellatedMesh): boolean {
  const { displacement, groups } = mesh.settings;
  const materials = materialsOf(mesh);
  return (
    mesh.sourceMesh.isVerticesDataPresent('uv') &&
    !shadingOf.get(mesh.sourceMesh)?.maskGroups &&
    materials.every((material, group) => {
      const own = groups?.[group] ? groups[group].displacement : displacement;
      if (groups && !own) return true;
      return (
        own?.mapping !== 'triplanar' && (own?.mask ?? own?.flatBelow) === undefined && material?.bumpTexture
      );
    })
  );
}

const hasPlainMeshes = (scene: Scene): boolean =>
  [...pickableMeshes(scene).values()].some(
    (mesh) => mesh.isEnabled() && mesh.isVisible && !tessellationOf(mesh),
  );

/** A file holds each tessellated mesh once, in the pose on screen, and nothing that would move it. */
export function leftOutOf(
  { animations = [], isOwnScene }: CapturedScene,
  shown: TessellatedMesh[],
): string[] {
  return [
    isOwnScene && hasPlainMeshes(shown[0].getScene()) && 'the meshes that are not tessellated',
    shown.some(({ sourceMesh }) => sourceMesh.skeleton) && 'the skin',
    shown.some(({ sourceMesh }) => sourceMesh.morphTargetManager?.numTargets) && 'the morph targets',
    animations.length > 0 && 'the animations',
    shown.some(({ sourceMesh }) => hasCopies(sourceMesh)) && 'the instances and clones',
  ].filter((name) => typeof name === 'string');
}

/** `scale` is how much the mesh's vertices are enlarged on their way into the file. */
export async function addMaterials(
  table: MaterialTable,
  mesh: TessellatedMesh,
  captured: ModelMesh,
  { trueNormals, scale }: { trueNormals: boolean; scale: number },
): Promise<void> {
  // The displacement would be shaded twice if it were in both the normals and their map.
  const withNormalMap = !(trueNormals && mesh.settings.displacement?.normals === 'base');
  for (const material of materialsOf(mesh)) {
    if (!material && mesh.material) table.omitted.add('materials that are neither PBR nor standard');
    captured.materials.push(material && (await table.add(material, { ...captured, scale }, withNormalMap)));
  }
}

/** What a format holds of a surface. */
function heldOf(mesh: TessellatedMesh, surface: MeshData, format: Format): Partial<MeshData> {
  const { holds } = formats[format];
  const { positions, indices, groupSizes, normals, uvs, colors, tangents, uvs2 } = surface;
  const smooth = !mesh.settings.poke;
  const hasUvs = mesh.sourceMesh.isVerticesDataPresent('uv');
  return {
    positions,
    indices,
    groupSizes: groupSizes ?? [indices!.length / 3],
    ...(holds !== 'solid' && {
      normals: smooth ? normals : undefined,
      uvs: hasUvs ? uvs : undefined,
      colors,
    }),
    ...(holds === 'materials' && {
      tangents: smooth ? tangents : undefined,
      uvs2: hasUvs ? uvs2 : undefined,
    }),
  };
}

/** A mesh's input, less what only the scene reads. The arrays are the scene's own. */
function toBake(mesh: TessellatedMesh, format: Format): Partial<MeshData> {
  const input = inputOf(mesh);
  return {
    ...(subdivides(mesh.settings.smoothing) ? cageDataOf(input) : input),
    ...{ cage: undefined, skin: undefined, morphs: undefined, custom: undefined, customJoints: undefined },
    ...(formats[format].holds !== 'materials' && { tangents: undefined, uvs2: undefined }),
  };
}

/** Takes from the scene what a file needs: the surfaces, or else what they are baked from. No frame may be drawn meanwhile. */
export async function capture(
  content: CapturedScene,
  { format, detail, maxTriangles }: ExportChoices,
  onStep: OnStep,
  signal: AbortSignal,
): Promise<Capture> {
  const { holds } = formats[format];
  const [shown, table] = [
    shownMeshes(content).filter(({ settings }) => !settings.isolines),
    new MaterialTable(),
  ];
  if (shown.length === 0)
    throw new Error('No tessellated triangles are shown. Isolines and plain meshes are not exported.');
  const bake: Capture['bake'] =
    detail === 'screen' || shown.some(needsScene) ? undefined : { settings: [], objectViews: [] };
  const indexCount = shown.reduce((sum, mesh) => sum + inputOf(mesh).indices!.length, 0);
  const meshes: ModelMesh[] = [];
  let coarsened = false;

  for (const mesh of shown) {
    onStep('Reading the surface', shown.length > 1 ? meshes.length / shown.length : undefined);
    const trueNormals =
      holds === 'attributes' || (holds === 'materials' && !normalMapsShowDisplacement(mesh));
    const fileFromObject = fileFromObjectOf(mesh, content);
    const settings =
      detail === 'screen' ? undefined : await bakeSettingsOf(mesh, { detail, trueNormals, fileFromObject });
    let data: Partial<MeshData>;
    if (bake) {
      data = toBake(mesh, format);
      bake.settings.push({ ...settings, maxTriangles });
      bake.objectViews.push({ world: Array.from(mesh.computeWorldMatrix(true).m) });
    } else {
      await settle(mesh, signal);
      const input = inputOf(mesh);
      const budget = maxTriangles && Math.ceil((maxTriangles * input.indices!.length) / indexCount);
      const read = await (settings
        ? readWithoutCamera(mesh, input, { ...settings, maxTriangles: budget }, { trueNormals, signal })
        : readUnculled(mesh, { trueNormals, signal }));
      coarsened ||= read.coarsened;
      data = heldOf(mesh, read.surface, format);
    }
    const captured = {
      ...data,
      name: mesh.sourceMesh.name,
      fileFromObject,
      maskGroups: content.parts.find((part) => part.mesh === mesh.sourceMesh)?.maskGroups,
      frontFace: frontFaceOf(mesh.sourceMesh),
      materials: [],
    } as ModelMesh;
    const scale = Math.cbrt(Math.abs(axesOf(fileFromObject).determinant));
    if (holds === 'materials') await addMaterials(table, mesh, captured, { trueNormals, scale });
    meshes.push(captured);
  }
  // An example or a terrain has Z up, and no unit.
  const { up = 'z', unit } = content.space ?? {};
  const model = {
    name: content.title,
    up,
    unit,
    meshes,
    materials: table.materials,
    images: table.textures.images,
  };
  return { model, bake, coarsened, omitted: [...leftOutOf(content, shown), ...table.omitted] };
}

/** Has the arrays that were read for it move to a worker instead of being copied. They are empty afterwards. */
export function transferred(captured: Capture): Capture {
  const { model, bake } = captured;
  const images = model.images.flatMap<object>((image) =>
    'channels' in image ? image.channels.flatMap((channel) => channel?.image ?? []) : image,
  );
  const arrays = [...(bake ? [] : model.meshes), ...images].flatMap(Object.values).filter(ArrayBuffer.isView);
  return transfer(captured, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
}
