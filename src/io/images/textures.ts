/** Turns decoded images into the bytes of a glTF material's textures. */
import type { HeightMap } from '../../core/types.ts';
import {
  channelReader,
  rgbReaders,
  type Channel,
  type Pixels,
  type Reader,
  type Rgba,
  type Size,
} from './pixels.ts';
import { channelSource } from './slots.ts';
import type { ImageSummary } from './summary.ts';
import { srgbFromLinear } from '../../model/geometry.ts';
import { deriveNormals } from './normal-map.ts';

/** The root mean square of a derived normal map's slopes. It uses 8 bits well, whatever the heights' range. */
const BAKED_SLOPE = 0.4;

function toRgba({ width, height }: Size, readers: Reader[]): Rgba {
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  readers.forEach((read, channel) => {
    for (let i = 0; i < width * height; i++) data[4 * i + channel] = 255 * read(i);
  });
  return { width, height, data: new Uint8Array(data.buffer) };
}

/** Reads an image as if it had another size. */
function stretched(read: Reader, from: Pixels, to: Size): Reader {
  if (from.width === to.width && from.height === to.height) return read;
  return (pixel) =>
    read(
      Math.floor(((Math.floor(pixel / to.width) + 0.5) * from.height) / to.height) * from.width +
        Math.floor((((pixel % to.width) + 0.5) * from.width) / to.width),
    );
}

/** Floating-point colours are linear. */
export function colorTexture(pixels: Pixels): Rgba {
  const readers = rgbReaders(pixels);
  return toRgba(
    pixels,
    pixels.sampleType === 'float' ? readers.map((read) => (i) => srgbFromLinear(read(i))) : readers,
  );
}

export function normalTexture(pixels: Pixels, isDirectX: boolean): Rgba {
  const [red, green, blue] = rgbReaders(pixels);
  return toRgba(pixels, [red, isDirectX ? (i) => 1 - green(i) : green, blue]);
}

export const greyTexture = (map: HeightMap): Rgba => toRgba(map, [(i) => map.data[i]]);

/** An OpenGL normal map of the heights, and the `depth` for which it is true, as `deriveNormals` has it. */
export function derivedNormalTexture(map: HeightMap, wrap: 'repeat' | 'clamp'): Rgba & { depth: number } {
  const { width, height, data: heights } = map;
  let squares = 0;
  for (let i = width + 1; i < heights.length; i++) {
    if (i % width > 0) squares += (heights[i] - heights[i - 1]) ** 2 + (heights[i] - heights[i - width]) ** 2;
  }
  const depth = BAKED_SLOPE / (width * Math.sqrt(squares / heights.length) || 1);
  const data = deriveNormals(map, depth, wrap) as Rgba['data'];
  for (let green = 1; green < data.length; green += 4) data[green] = 255 - data[green];
  return { width, height, data, depth };
}

export type OrmSlot = 'occlusion' | 'roughness' | 'metalness' | 'packed';
export const PLAIN_ROUGHNESS = 0.85;

/** The name tells which of its channels hold what. */
export interface NamedPixels {
  name: string;
  pixels: Pixels;
}

/** Occlusion, roughness and metalness in one texture. A map of its own wins over the packed one. */
export function ormTexture(images: Partial<Record<OrmSlot, NamedPixels>>): Rgba {
  const size = Object.values(images).reduce((a, b) => (b.pixels.width > a.pixels.width ? b : a)).pixels;
  const reader = (slot: OrmSlot, packedIn: Channel, otherwise: number): Reader => {
    const image = images[slot] ?? images.packed;
    if (!image) return () => otherwise;
    const source = images[slot] ? channelSource(slot, image.name) : { channel: packedIn, inverted: false };
    const read = stretched(channelReader(image.pixels, source.channel), image.pixels, size);
    return source.inverted ? (i) => 1 - read(i) : read;
  };
  return toRgba(size, [
    reader('occlusion', 'red', 1),
    reader('roughness', 'green', PLAIN_ROUGHNESS),
    reader('metalness', 'blue', 0),
  ]);
}

/** Floats and measurements are shown over their own range. */
export function thumbnail(pixels: Pixels, { range, isMeasured }: ImageSummary, side: number): Rgba {
  const size = { width: side, height: side };
  const isStretched = isMeasured || pixels.sampleType === 'float';
  const [low, span] = isStretched ? [range.min, range.max - range.min || 1] : [0, pixels.white];
  const readers = rgbReaders(pixels, 1).map((read) => stretched((i) => (read(i) - low) / span, pixels, size));
  return toRgba(size, readers);
}
