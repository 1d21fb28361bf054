import type { Scene } from '@babylonjs/core/scene.js';
import { findModel, listNames } from '../../io/file-roles.ts';
import { opening } from '../../io/opening.ts';
import type { Quality } from '../examples/index.ts';
import type { MapFile } from '../maps/map-files.ts';
import { adoptModel } from './model.ts';
import { readImages } from './read-maps.ts';
import type { Subject } from './subject.ts';

export interface OpenedFiles {
  /** The caller owns it. */
  model?: Subject;
  images: MapFile[];
  warnings: string[];
}

/** Reads a model, a height image, or both. If it throws, it has left nothing in the scene. */
export async function readFiles(scene: Scene, files: File[], quality: Quality): Promise<OpenedFiles> {
  const file = findModel(files);
  if (!file) {
    const images = await readImages(scene, files);
    if (images.length > 0) return { images, warnings: [] };
    throw new Error(
      `Cannot open ${listNames(files)}. Choose a .glb, a .gltf with its files, or a height image ` +
        '(PNG, JPEG or WebP; among several, the one with “height” or “disp” in its name).',
    );
  }

  const { loadGltf } = await import('../../io/gltf.ts');
  const { container, used, missing } = await opening(file.name, () => loadGltf(scene, file, files));
  const { subject, skipped } = await opening(file.name, () => adoptModel(container, file.name, quality));
  const warnings: string[] = [];
  if (missing.length > 0) {
    const names = listNames(missing.map((name) => ({ name })));
    warnings.push(`${file.name} is shown without ${names}. Drop its whole folder to include them.`);
  }
  if (skipped.length > 0) warnings.push(`Only triangle lists are tessellated, so not ${listNames(skipped)}.`);

  try {
    const spare = files.filter((other) => !used.includes(other));
    return { model: subject, images: await readImages(scene, spare), warnings };
  } catch (error) {
    subject.dispose();
    throw error;
  }
}
