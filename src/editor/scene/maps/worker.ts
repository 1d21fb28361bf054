/** The slow work on maps. The page calls it through `withMapWorker`. */
import { expose, transfer } from 'comlink';
import { encode } from 'fast-png';
import type { HeightMap } from '../../../core/types.ts';
import { decodeImage } from '../../../io/images/decode.ts';
import { plainLevels, toHeights, toVectors, type Levels } from '../../../io/images/heights.ts';
import type { Pixels, Rgba } from '../../../io/images/pixels.ts';
import { summarise, type ImageSummary } from '../../../io/images/summary.ts';
import * as textures from '../../../io/images/textures.ts';
import { opening } from '../../../io/opening.ts';
import type { Mark } from '../../../model/mask/marks.ts';
import { maskMesh } from '../../../model/mask/mask-model.ts';
import type { ModelMesh } from '../../../model/model.ts';
import { readImage, type ImageSource } from '../../../io/project/slot-images.ts';
import { axisOf } from '../../../io/project/layout.ts';
import { project, type Projected, type Projection } from '../../../model/project-uvs.ts';
import { terrainMaps, type TerrainMaps } from '../../terrain/maps.ts';

const THUMBNAIL_SIDE = 64;

let last: { id: number; pixels: Promise<Pixels> } | undefined;

function decodeOnce({ id, file, maxSide }: ImageSource): Promise<Pixels> {
  if (last?.id !== id) last = { id, pixels: opening(file.name, () => decodeImage(file, maxSide)) };
  return last.pixels;
}

const read = (source: ImageSource): Promise<Pixels> => readImage(source, decodeOnce);

/** Hands a result's arrays over without copying them. */
function moved<Result extends object>(result: Result): Result {
  const arrays = Object.values(result).filter((value) => ArrayBuffer.isView(value));
  return transfer(
    result,
    arrays.map(({ buffer }) => buffer as ArrayBuffer),
  );
}

const jobs = {
  /** The thumbnail is a PNG, as a data URL. */
  async summarise(source: ImageSource): Promise<ImageSummary & { thumbnail: string }> {
    const pixels = await read(source);
    const summary = summarise(pixels, source.file.name);
    const png = encode(textures.thumbnail(pixels, summary, THUMBNAIL_SIDE));
    return { ...summary, thumbnail: `data:image/png;base64,${btoa(String.fromCharCode(...png))}` };
  },

  async heights(source: ImageSource, levels: Levels): Promise<HeightMap> {
    return moved(toHeights(await read(source), levels));
  },

  async terrain(source: ImageSource & ImageSummary): Promise<TerrainMaps> {
    return moved(terrainMaps(await read(source), source));
  },

  async vectors(source: ImageSource): Promise<HeightMap> {
    return moved(toVectors(await read(source)));
  },

  async derivedNormals(source: ImageSource, levels: Levels): Promise<Rgba & { depth: number }> {
    return moved(textures.derivedNormalTexture(toHeights(await read(source), levels), 'clamp'));
  },

  async normals(source: ImageSource, isDirectX: boolean): Promise<Rgba> {
    return moved(textures.normalTexture(await read(source), isDirectX));
  },

  async color(source: ImageSource): Promise<Rgba> {
    return moved(textures.colorTexture(await read(source)));
  },

  async grey(source: ImageSource): Promise<Rgba> {
    return moved(textures.greyTexture(toHeights(await read(source), plainLevels)));
  },

  async orm(sources: Partial<Record<textures.OrmSlot, ImageSource>>): Promise<Rgba> {
    const images: Record<string, textures.NamedPixels> = {};
    for (const [slot, source] of Object.entries(sources))
      if (source) images[slot] = { name: source.file.name, pixels: await read(source) };
    return moved(textures.ormTexture(images));
  },

  axis: async (...input: Parameters<typeof axisOf>) => axisOf(...input),

  async project(positions: Float32Array, indices: Uint32Array, projection: Projection): Promise<Projected> {
    return moved(project(positions, indices, projection));
  },

  /** It gives nothing if the marks mask none of the mesh. */
  async mask(mesh: ModelMesh, marks: Mark[]): Promise<ModelMesh | undefined> {
    const masked = maskMesh(mesh, marks);
    return masked === mesh ? undefined : moved(masked);
  },
};

export type MapJobs = typeof jobs;

expose(jobs);
