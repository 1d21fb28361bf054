/** Makes of a project what the editor's export makes of its scene. */
import { displacementSpace } from '../../core/settings/displacement-space.ts';
import { identity, multiply } from '../../core/vector.ts';
import { maskMesh } from '../../model/mask/mask-model.ts';
import type { ModelMesh } from '../../model/model.ts';
import { withUvs } from '../../model/project-model.ts';
import { tileLength, type Projection } from '../../model/project-uvs.ts';
import { applyTransform, scaleOf, withoutNoise } from '../../model/transform.ts';
import type { BakeJob } from '../bake/job.ts';
import type { BakeSettings } from '../bake/settings.ts';
import { formats, type Format } from '../write/formats.ts';
import { editedCreases } from './creases.ts';
import type { CreaseEdit } from './document.ts';
import { exportSettings } from './export-settings.ts';
import { axisOf, fitOf, layoutOf, usableChoices, type Layout } from './layout.ts';
import { loadMaps, type ProjectMaps } from './load-maps.ts';
import { hasAxis } from './map-choices.ts';
import { fitted, onGrid, settingsFor, type MeshInputs } from './mesh-settings.ts';
import type { ProjectScene } from './open-scene.ts';
import { Painter } from './paint.ts';
import { atlasFor, coverOf, readSculptedMap } from './sculpt.ts';
import { boundsIn, standUpright } from './world.ts';

const worldOf = ({ fileFromObject = identity }: ModelMesh, { worldFromFile }: ProjectScene): number[] =>
  withoutNoise(multiply(worldFromFile, fileFromObject)).map(Math.fround);

/** The mesh with the UVs that its layout needs, and upright if its base stays flat. */
function remapped(
  mesh: ModelMesh,
  { uvs, inputs }: Layout,
  around: Pick<Projection, 'bounds' | 'axis'>,
  scene: ProjectScene,
): ModelMesh {
  const { flatBase, sculpt } = scene.document.maps;
  const turn = (given: ModelMesh): ModelMesh =>
    flatBase && inputs.map ? standUpright(given, scene.worldFromFile) : given;
  if (uvs === 'uv') return turn(mesh);
  const projection = { mapping: uvs, ...around, ...atlasFor(sculpt, scene.model.meshes.length) };
  if (uvs !== 'triplanar') return turn(withUvs(mesh, worldOf(mesh, scene), projection));
  const turned = turn(mesh);
  const { displacementFromObject } = displacementSpace(worldOf(turned, scene), { units: 'world' });
  return withUvs(turned, displacementFromObject, projection);
}

function creased(mesh: ModelMesh, edits?: CreaseEdit[]): ModelMesh {
  if (!edits?.length) return mesh;
  if (mesh.cage) return { ...mesh, cage: creased(mesh.cage, edits) };
  return { ...mesh, creases: editedCreases(mesh, mesh.creases, edits) };
}

/** `changes` take the place of the project's settings. Their lengths are in the model's unit. */
export async function jobOfScene(
  scene: ProjectScene,
  images: Map<string, File>,
  format: Format,
  { density: detail, ...changes }: BakeSettings = {},
): Promise<BakeJob> {
  const { document, model } = scene;
  const { sculpt, maskMarks = [] } = document.maps;
  const notes = new Set(scene.warnings);
  const choices = usableChoices(
    document.maps,
    model.meshes.map(({ uvs }) => Boolean(uvs)),
  );
  const names = model.materials.map(({ name = '' }) => name);
  const maps = await loadMaps(choices, images, names, notes);
  const mapsOf = (material?: number): ProjectMaps => maps.get(names[material ?? -1]) ?? maps.get(undefined)!;
  const bounds = boundsIn(scene.worldFromFile, model);
  const inWorld = (mesh: ModelMesh): ModelMesh =>
    applyTransform({ ...mesh, fileFromObject: worldOf(mesh, scene) });
  const axis = hasAxis(choices)
    ? axisOf(choices.axis, model.meshes.map(inWorld), scene.worldFromFile)
    : undefined;
  const painter = formats[format].holds === 'materials' ? new Painter(model) : undefined;
  const [meshes, settings]: [ModelMesh[], BakeSettings[]] = [[], []];

  for (const [index, own] of model.meshes.entries()) {
    const layout = layoutOf(
      { hasUvs: Boolean(own.uvs), map: scene.map },
      own.materials.map(mapsOf),
      choices,
      notes,
    );
    const mesh = maskMesh(
      creased(remapped(own, layout, { bounds, axis }, scene), document.creases?.[index]),
      maskMarks,
    );
    const world = worldOf(mesh, scene);
    const strokes = mesh.uvs && images.get(sculpt?.files[index] ?? '');
    if (strokes && layout.uvs === 'atlas' && !sculpt!.inObjectSpace)
      notes.add('It was sculpted in an older editor, and its strokes may lie elsewhere than they do there.');
    const part: MeshInputs = {
      ...layout.inputs,
      unit: scaleOf(world) || 1,
      triplanarTile: layout.isTriplanar ? tileLength(bounds) : undefined,
      fit: fitOf(layout, choices, bounds),
      flatBelow: choices.flatBase ? (bounds.min[1] - world[13]) / world[5] : undefined,
      sculpted: strokes && {
        map: await readSculptedMap(strokes),
        depth: sculpt!.depth,
        ...coverOf(mesh.uvs!),
      },
      maskGroups: mesh.maskGroups,
    };
    const { fileFromObject = identity } = mesh;
    settings.push({
      ...exportSettings(settingsFor(document, document.mode, part), {
        detail,
        trueNormals: true,
        fileFromObject,
      }),
      maxTriangles: document.maxTriangles,
      ...changes,
    });

    const materials = [...mesh.materials];
    for (const [group, material] of painter ? materials.entries() : []) {
      const own = mapsOf(material);
      if (own.heights && own.normals)
        notes.add('The normals are those of the displaced surface, so the normal map is left out.');
      const picture = part.fit && (own.heights ?? (await own.color?.()));
      const placed = fitted(onGrid(document.relief, own.grid), { ...part, grid: own.grid }, picture);
      materials[group] = await painter!.paint(material, {
        maps: own,
        placed,
        isRemapped: layout.uvs !== 'uv',
      });
    }
    meshes.push({ ...mesh, materials, cage: mesh.cage && { ...mesh.cage, materials } });
  }
  return {
    model: { ...model, meshes, ...(painter && { materials: painter.materials, images: painter.images }) },
    settings,
    objectViews: meshes.map((mesh) => ({ world: worldOf(mesh, scene) })),
    warnings: [...notes],
  };
}
