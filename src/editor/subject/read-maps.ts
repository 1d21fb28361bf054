import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { findMaps } from '../../io/file-roles.ts';
import { readHeightImage } from '../../io/height-image.ts';
import { opening } from '../../io/opening.ts';
import type { HeightImage } from './height.ts';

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

export async function readHeight(scene: Scene, files: File[]): Promise<HeightImage | undefined> {
  const { height, color } = findMaps(files);
  if (!height) return undefined;
  return {
    name: height.name,
    map: await opening(height.name, () => readHeightImage(height)),
    color: color && (await opening(color.name, () => loadColor(scene, color))),
  };
}
