/** The slow work on maps. It runs in a worker: call it through `inWorker`. */
import { encode } from 'fast-png';
import type { HeightMap } from '../../../core/types.ts';
import { decodeImage } from '../../../io/images/decode.ts';
import { finiteRange, plainLevels, toHeights, toVectors, type Levels } from '../../../io/images/heights.ts';
import type { Pixels, Rgba } from '../../../io/images/pixels.ts';
import { opening } from '../../../io/opening.ts';
import { project, type Projected, type Projection } from '../../../model/project-uvs.ts';
import * as textures from '../../../io/images/textures.ts';

const THUMBNAIL_SIDE = 64;

export interface ImageSource {
  /** A `File` loses its identity on the way to a worker. */
  id: number;
  file: File;
  maxSide: number;
}

export interface ImageSummary {
  width: number;
  height: number;
  /** Of the first channel. */
  min: number;
  max: number;
  /** A PNG, as a data URL. */
  thumbnail: string;
}

let last: { id: number; pixels: Pixels } | undefined;

async function read({ id, file, maxSide }: ImageSource): Promise<Pixels> {
  if (last?.id !== id) last = { id, pixels: await opening(file.name, () => decodeImage(file, maxSide)) };
  return last.pixels;
}

export const jobs = {
  async summarise(source: ImageSource): Promise<ImageSummary> {
    const pixels = await read(source);
    const range = finiteRange(toHeights(pixels, plainLevels).data);
    const png = encode(textures.thumbnail(pixels, range, THUMBNAIL_SIDE));
    const thumbnail = `data:image/png;base64,${btoa(String.fromCharCode(...png))}`;
    return { width: pixels.width, height: pixels.height, ...range, thumbnail };
  },

  async heights(source: ImageSource, levels: Levels): Promise<HeightMap> {
    return toHeights(await read(source), levels);
  },

  async vectors(source: ImageSource): Promise<HeightMap> {
    return toVectors(await read(source));
  },

  async derivedNormals(source: ImageSource, levels: Levels): Promise<Rgba & { depth: number }> {
    return textures.derivedNormalTexture(toHeights(await read(source), levels), 'clamp');
  },

  async normals(source: ImageSource, isDirectX: boolean): Promise<Rgba> {
    return textures.normalTexture(await read(source), isDirectX);
  },

  async color(source: ImageSource): Promise<Rgba> {
    return textures.colorTexture(await read(source));
  },

  async grey(source: ImageSource): Promise<Rgba> {
    return textures.greyTexture(toHeights(await read(source), plainLevels));
  },

  async finish(sources: Partial<Record<textures.FinishSlot, ImageSource>>): Promise<Rgba> {
    const images: Record<string, Pixels> = {};
    for (const [slot, source] of Object.entries(sources)) if (source) images[slot] = await read(source);
    return textures.finishTexture(images);
  },

  async project(positions: Float32Array, indices: Uint32Array, projection: Projection): Promise<Projected> {
    return project(positions, indices, projection);
  },
};

export type Jobs = typeof jobs;
