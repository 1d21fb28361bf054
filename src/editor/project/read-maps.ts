import type { Scene } from '@babylonjs/core/scene.js';
import { isImage } from '../../io/images/slots.ts';
import { readMapFile, type MapFile } from '../scene/maps/map-files.ts';

/** Reads the images among `files`. A bad one refuses them all, before anything has changed. */
export async function readImages(scene: Scene, files: File[]): Promise<MapFile[]> {
  const { maxTextureSize } = scene.getEngine().getCaps();
  const images: MapFile[] = [];
  for (const file of files.filter(isImage)) images.push(await readMapFile(file, maxTextureSize));
  return images;
}
