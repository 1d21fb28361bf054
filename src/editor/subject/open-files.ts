import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { findMaps, findModel, listNames } from '../../io/file-roles.ts';
import { readHeightImage } from '../../io/height-image.ts';
import type { Quality } from '../examples/index.ts';
import type { HeightImage } from './height.ts';
import { adoptModel } from './model.ts';
import type { Subject } from './subject.ts';

export interface OpenedFiles {
  /** The caller owns it. */
  model?: Subject;
  height?: HeightImage;
  warnings: string[];
}

/** Names the file in whatever `action` throws. */
export async function opening<Result>(name: string, action: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (cause) {
    throw new Error(`Cannot open ${name}: ${(cause as Error).message}`, { cause });
  }
}

async function loadColor(scene: Scene, file: File): Promise<Texture> {
  const buffer = await file.arrayBuffer();
  return new Promise((resolve, reject) => {
    const texture: Texture = new Texture(`data:${crypto.randomUUID()}`, scene, {
      buffer,
      invertY: false,
      onLoad: () => resolve(texture),
      onError: () => {
        texture.dispose();
        reject(new Error('it is not a whole PNG, JPEG or WebP image.'));
      },
    });
    texture.name = file.name;
  });
}

async function readHeight(scene: Scene, files: File[]): Promise<HeightImage | undefined> {
  const { height, color } = findMaps(files);
  if (!height) return undefined;
  return {
    name: height.name,
    map: await opening(height.name, () => readHeightImage(height)),
    color: color && (await opening(color.name, () => loadColor(scene, color))),
  };
}

/** Reads a model, a height image, or both. If it throws, it has left nothing in the scene. */
export async function readFiles(scene: Scene, files: File[], quality: Quality): Promise<OpenedFiles> {
  const file = findModel(files);
  if (!file) {
    const height = await readHeight(scene, files);
    if (height) return { height, warnings: [] };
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
    return { model: subject, height: await readHeight(scene, spare), warnings };
  } catch (error) {
    subject.dispose();
    throw error;
  }
}
