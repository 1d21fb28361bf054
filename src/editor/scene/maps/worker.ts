/** The slow work on maps. The page calls it through `withMapWorker`. */
import { expose, transfer } from 'comlink';
import { encode } from 'fast-png';
import type { HeightMap } from '../../../core/types.ts';
import { decodeImage } from '../../../io/images/decode.ts';
import { plainLevels, toHeights, toVectors, type Levels } from '../../../io/images/heights.ts';
import type { Pixels, Rgba } from '../../../io/images/pixels.ts';
import { summarise, type ImageSummary } from '../../../io/images/summary.ts';
import * as textures from '../../../io/images/textures.ts';
import { joinTiles, type TileGrid } from '../../../io/images/tiles.ts';
import { opening } from '../../../io/opening.ts';
import { project, type Projected, type Projection } from '../../../model/project-uvs.ts';

const THUMBNAIL_SIDE = 64;

export interface ImageSource {
  /** A `File` loses its identity on the way to a worker. */
  id: number;
  file: File;
  maxSide: number;
  /** Makes it an image of these UDIM tiles, side by side. */
  tiles?: { grid: TileGrid; cells: (ImageSource | undefined)[] };
}

let last: { id: number; pixels: Promise<Pixels> } | undefined;

async function read({ id, file, maxSide, tiles }: ImageSource): Promise<Pixels> {
  if (tiles) {
    const cells: (Pixels | undefined)[] = [];
    for (const cell of tiles.cells) cells.push(cell && (await read(cell)));
    return joinTiles(cells, tiles.grid, maxSide);
  }
  if (last?.id !== id) last = { id, pixels: opening(file.name, () => decodeImage(file, maxSide)) };
  return last.pixels;
}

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

  async project(positions: Float32Array, indices: Uint32Array, projection: Projection): Promise<Projected> {
    return moved(project(positions, indices, projection));
  },
};

export type MapJobs = typeof jobs;

expose(jobs);
