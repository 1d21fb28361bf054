import type { Model } from '../../model/model.ts';
import { meshOf, prepareGeometry } from '../../model/prepare.ts';
import { findModels, listNames, MODEL_FORMATS, MOST_UNUSED_NAMES, unsupportedModel } from '../file-roles.ts';
import { checkBytes } from '../limits.ts';
import { opening } from '../opening.ts';
import { isGltf, unpackZips, warningsAbout, type ReadOptions, type ReadReport } from './files.ts';
import { materialsOfMtl } from './material-data.ts';
import { parseMeshFile } from './mesh-file.ts';
import { findMaterials } from './mesh-materials.ts';
import { unzip } from './unzip.ts';

export interface OpenedModel {
  model: Model;
  /** Sentences for the user, about what was left out or looks damaged. */
  warnings: string[];
}

async function readMeshFile(file: File, others: File[]): Promise<ReadReport & { model: Model }> {
  const parsed = await parseMeshFile(file);
  const found = await findMaterials(parsed, file, others);
  const { materials, images, omitted } = await materialsOfMtl(found.materials);
  const mesh = meshOf(file.name, prepareGeometry(parsed.geometry), [...materials.keys()]);
  const model = { name: file.name, unit: parsed.unit, up: parsed.up, meshes: [mesh], materials, images };
  return { ...found, model, omitted: [...found.omitted, ...omitted] };
}

/**
 * Reads a glTF, GLB, OBJ, STL, PLY or 3MF, ready to tessellate. Pass its side files with it, or a zip of them all; nothing
 * is fetched. It rejects with a message that names the file and the cause.
 */
export const readModel = (given: File | File[]): Promise<OpenedModel> => readModelWith(given, {});

export async function readModelWith(given: File | File[], options: ReadOptions): Promise<OpenedModel> {
  const list = [given].flat();
  if (list.length === 0 || !list.every((file) => file instanceof File))
    throw new TypeError("readModel takes a File or a list of them, such as new File([bytes], 'part.stl').");
  const files = await unpackZips(list, unzip);
  const [file, ...otherModels] = findModels(files);
  if (!file) {
    throw new Error(
      unsupportedModel(files) ?? `Cannot open ${listNames(list)}: that is not a model (${MODEL_FORMATS}).`,
    );
  }

  const { model, ...report } = await opening(file.name, async () => {
    checkBytes(file);
    return isGltf(file)
      ? (await import('./gltf.ts')).readGltf(file, files, options)
      : readMeshFile(file, files);
  });
  const warnings = warningsAbout(file, report, otherModels);
  const known = new Set([file, ...otherModels, ...report.used]);
  const unused = files.filter((other) => !known.has(other));
  if (unused.length > 0) warnings.push(`${file.name} does not use ${listNames(unused, MOST_UNUSED_NAMES)}.`);
  return { model, warnings };
}
