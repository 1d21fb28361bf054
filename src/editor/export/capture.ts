import { Material } from '@babylonjs/core/Materials/material.js';
import type { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { transfer } from 'comlink';
import { TessellatedMesh } from '../../babylon/index.ts';
import { multiply } from '../../core/vector.ts';
import { formats, type Format } from '../../io/write/formats.ts';
import type { OnStep } from '../../io/write/write-model.ts';
import type { Model, ModelMesh } from '../../model/model.ts';
import { axesOf } from '../../model/transform.ts';
import type { SceneContent } from '../scene/content.ts';
import { hasCopies } from '../scene/maps/measures.ts';
import { materialsOf, MaterialTable } from './materials.ts';
import { readUnculled, settle } from './surfaces.ts';

export interface Capture {
  model: Model;
  fileFromWorld: Matrix;
  /** The device could not hold the whole surface at the density on screen. */
  coarsened: boolean;
  /** What the scene has that the file will lack. */
  omitted: string[];
}

export type CapturedScene = Pick<
  SceneContent,
  'title' | 'parts' | 'animations' | 'fileFromWorld' | 'gltfFromWorld'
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
    materials.every((material, group) => {
      const own = groups?.[group] ? groups[group].displacement : displacement;
      if (groups && !own) return true;
      return (
        own?.mapping !== 'triplanar' && (own?.mask ?? own?.flatBelow) === undefined && material?.bumpTexture
      );
    })
  );
}

export function frontFaceOf({ sourceMesh }: TessellatedMesh): ModelMesh['frontFace'] {
  const orientation = sourceMesh.material?.sideOrientation ?? sourceMesh.sideOrientation;
  // Babylon names an orientation as it looks on screen, which the left-handed scene mirrors.
  return orientation === Material.ClockWiseSideOrientation ? 'ccw' : 'cw';
}

/** A file holds each mesh once, in the pose on screen, and nothing that would move it. */
export function motionOf({ animations = [] }: CapturedScene, shown: TessellatedMesh[]): string[] {
  return [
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

/** Reads what a format holds of the surface on screen. No frame may be drawn meanwhile. */
export async function capture(
  content: CapturedScene,
  format: Format,
  onStep: OnStep,
  signal: AbortSignal,
): Promise<Capture> {
  const { holds } = formats[format];
  const fileFromWorld = format === 'glb' ? content.gltfFromWorld : content.fileFromWorld;
  const [shown, table] = [
    shownMeshes(content).filter(({ settings }) => !settings.isolines),
    new MaterialTable(),
  ];
  if (shown.length === 0)
    throw new Error('No tessellated triangles are shown. Isolines and plain meshes are not exported.');
  const meshes: ModelMesh[] = [];
  let coarsened = false;

  for (const mesh of shown) {
    onStep('Reading the surface', shown.length > 1 ? meshes.length / shown.length : undefined);
    await settle(mesh, signal);
    const trueNormals =
      holds === 'attributes' || (holds === 'materials' && !normalMapsShowDisplacement(mesh));
    const read = await readUnculled(mesh, { trueNormals, signal });
    coarsened ||= read.coarsened;

    const { positions, indices, groupSizes, normals, uvs, colors, tangents, uvs2 } = read.surface;
    const smooth = !mesh.settings.poke;
    const hasUvs = mesh.sourceMesh.isVerticesDataPresent('uv');
    const fileFromObject = multiply(fileFromWorld.m, mesh.computeWorldMatrix(true).m);
    const captured: ModelMesh = {
      name: mesh.sourceMesh.name,
      fileFromObject,
      frontFace: frontFaceOf(mesh),
      positions,
      indices,
      groupSizes: groupSizes ?? [indices.length / 3],
      materials: [],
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
    const scale = Math.cbrt(Math.abs(axesOf(fileFromObject).determinant));
    if (holds === 'materials') await addMaterials(table, mesh, captured, { trueNormals, scale });
    meshes.push(captured);
  }
  const model = { name: content.title, meshes, materials: table.materials, images: table.textures.images };
  return { model, fileFromWorld, coarsened, omitted: [...motionOf(content, shown), ...table.omitted] };
}

/** Has the model's arrays move to a worker instead of being copied. They are empty afterwards. */
export function transferred(model: Model): Model {
  const images = model.images.flatMap<object>((image) =>
    'channels' in image ? image.channels.flatMap((channel) => channel?.image ?? []) : image,
  );
  const arrays = [...model.meshes, ...images].flatMap(Object.values).filter(ArrayBuffer.isView);
  return transfer(model, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
}
