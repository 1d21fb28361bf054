import type { Scene } from '@babylonjs/core/scene.js';
import {
  findModels,
  IMAGE_FORMATS,
  listNames,
  MODEL_FORMATS,
  unsupportedModel,
  unusedFileWarnings,
} from '../../io/file-roles.ts';
import { checkBytes } from '../../io/limits.ts';
import { heightAtMidLevel } from '../../io/project/world.ts';
import { isGltf, unpackZips, warningsAbout } from '../../io/read/files.ts';
import type { LoadedModel } from '../import/loaded-model.ts';
import type { Tasks } from '../import/tasks.ts';
import { opening } from '../../io/opening.ts';
import type { Quality } from '../state/example.ts';
import { readImages, type MapFile } from '../scene/maps/map-files.ts';
import { fileFromObjectOf, unitsPerWorld } from '../scene/file-space.ts';
import { adoptModel, inNewScene } from '../scene/model.ts';
import { inImportWorker } from '../workers.ts';
import type { Model } from '../scene/content.ts';

export interface OpenedFiles {
  /** The caller owns it. */
  model?: Model;
  images: MapFile[];
  warnings: string[];
}

async function loadModel(scene: Scene, file: File, files: File[], tasks: Tasks): Promise<LoadedModel> {
  checkBytes(file);
  const load = isGltf(file)
    ? (await import('../import/load-gltf.ts')).loadGltf
    : (await import('../import/load-mesh-file.ts')).loadMeshFile;
  return load(scene, file, files, tasks);
}

/** In the world, if the usual height would push the model's faces through each other. */
async function heightForWalls(model: Model, tasks: Tasks): Promise<number | undefined> {
  // A skinned mesh's vertices are not where it is shown.
  if (model.parts.some(({ mesh }) => mesh.skeleton)) return undefined;
  const meshes = model.parts.map(({ mesh }) => ({
    name: mesh.name,
    positions: mesh.getVerticesData('position') as Float32Array,
    indices: mesh.getIndices() as Uint32Array,
    groupSizes: [mesh.getTotalIndices() / 3],
    materials: [],
    fileFromObject: fileFromObjectOf(mesh, model),
  }));
  const { thin } = await tasks.heightsFor(meshes);
  return thin && Math.min(thin / unitsPerWorld(model), model.displacement.scale);
}

/** `readFiles`, with the slow parts run by `tasks`. */
export async function readFilesWith(
  tasks: Tasks,
  scene: Scene,
  given: File[],
  quality: Quality,
): Promise<OpenedFiles> {
  const files = await unpackZips(given, tasks.unzip);
  const [file, ...otherModels] = findModels(files);
  if (!file) {
    const images = await readImages(scene, files);
    const unsupported = unsupportedModel(files);
    // A texture set may come with a scene that shows it off.
    const warnings = unusedFileWarnings(files.filter((other) => !unsupported?.includes(other.name)));
    if (images.length > 0) return { images, warnings: unsupported ? [unsupported, ...warnings] : warnings };
    throw new Error(
      unsupported ??
        `Cannot open ${listNames(given)}: that is neither a model (${MODEL_FORMATS}) ` +
          `nor a map (${IMAGE_FORMATS}).`,
    );
  }

  const loaded = await opening(file.name, () => loadModel(scene, file, files, tasks));
  const model = await opening(file.name, () => adoptModel(loaded, file, quality));
  const warnings = warningsAbout(file, loaded, otherModels);
  try {
    const { scale, midLevel } = model.displacement;
    model.startingHeight = heightAtMidLevel((await heightForWalls(model, tasks)) ?? scale, midLevel);
    const spare = files.filter((other) => !model.files!.includes(other) && !otherModels.includes(other));
    warnings.push(...unusedFileWarnings(spare));
    return { model, images: await readImages(scene, spare), warnings };
  } catch (error) {
    model.dispose();
    throw error;
  }
}

/** Reads a model, maps, or both. A model comes in a new scene, on the engine of the one given. */
export function readFiles(shown: Scene, files: File[], quality: Quality): Promise<OpenedFiles> {
  return inNewScene(shown.getEngine(), (scene) =>
    inImportWorker((tasks) => readFilesWith(tasks, scene, files, quality)),
  );
}
