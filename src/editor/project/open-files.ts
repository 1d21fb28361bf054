import type { Scene } from '@babylonjs/core/scene.js';
import {
  findModels,
  IMAGE_FORMATS,
  listNames,
  unsupportedModel,
  unusedFileWarnings,
} from '../../io/file-roles.ts';
import { checkBytes } from '../../io/limits.ts';
import { inWorker } from '../import/in-worker.ts';
import { baseName, withPath } from '../../io/read/side-files.ts';
import type { Tasks } from '../import/tasks.ts';
import { opening } from '../../io/opening.ts';
import type { Quality } from '../state/example.ts';
import { readImages, type MapFile } from '../scene/maps/map-files.ts';
import { adoptModel } from '../scene/model.ts';
import type { Model } from '../scene/content.ts';

export interface OpenedFiles {
  /** The caller owns it. */
  model?: Model;
  images: MapFile[];
  warnings: string[];
}

async function unzipped(file: File, tasks: Tasks): Promise<File[]> {
  if (!/\.zip$/i.test(file.name)) return [file];
  return opening(file.name, async () => {
    checkBytes(file);
    const entries = await tasks.unzip(file);
    return entries.map(([path, contents]) => withPath(new File([contents], baseName(path)), path));
  });
}

async function readModel(
  scene: Scene,
  file: File,
  files: File[],
  quality: Quality,
  tasks: Tasks,
): Promise<{ model: Model; warnings: string[] }> {
  checkBytes(file);
  const load = /\.gl(b|tf)$/i.test(file.name)
    ? (await import('../import/load-gltf.ts')).loadGltf
    : (await import('../import/load-mesh-file.ts')).loadMeshFile;
  const loaded = await load(scene, file, files, tasks);
  const without = (names: string[]): string =>
    `${file.name} is shown without ${listNames(names.map((name) => ({ name })))}.`;
  const warnings: string[] = [];
  if (loaded.missing.length > 0)
    warnings.push(`${without(loaded.missing)} Drop its whole folder to include its files.`);
  if (loaded.omitted.length > 0) warnings.push(without(loaded.omitted));
  for (const remark of loaded.remarks ?? []) warnings.push(`${file.name} ${remark}`);
  return { model: adoptModel(loaded, file, quality), warnings };
}

/** `readFiles`, with the slow parts run by `tasks`. */
export async function readFilesWith(
  tasks: Tasks,
  scene: Scene,
  given: File[],
  quality: Quality,
): Promise<OpenedFiles> {
  const files: File[] = [];
  for (const file of given) files.push(...(await unzipped(file, tasks)));
  const [file, ...otherModels] = findModels(files);
  if (!file) {
    const images = await readImages(scene, files);
    const unsupported = unsupportedModel(files);
    // A texture set may come with a scene that shows it off.
    const warnings = unusedFileWarnings(files.filter((other) => !unsupported?.includes(other.name)));
    if (images.length > 0) return { images, warnings: unsupported ? [unsupported, ...warnings] : warnings };
    throw new Error(
      unsupported ??
        `Cannot open ${listNames(given)}: that is neither a model (glTF, GLB, OBJ, STL, PLY) ` +
          `nor a map (${IMAGE_FORMATS}).`,
    );
  }

  const { model, warnings } = await opening(file.name, () => readModel(scene, file, files, quality, tasks));
  if (otherModels.length > 0)
    warnings.push(`One model opens at a time: ${file.name}, and not ${listNames(otherModels)}.`);
  try {
    const spare = files.filter((other) => !model.files!.includes(other) && !otherModels.includes(other));
    warnings.push(...unusedFileWarnings(spare));
    return { model, images: await readImages(scene, spare), warnings };
  } catch (error) {
    model.dispose();
    throw error;
  }
}

/** Reads a model, maps, or both. If it throws, it has left nothing in the scene. */
export function readFiles(scene: Scene, files: File[], quality: Quality): Promise<OpenedFiles> {
  return inWorker((tasks) => readFilesWith(tasks, scene, files, quality));
}
