import { checkBytes } from '../limits.ts';
import { decodeWith, formatOf, type ImageFormat, type Opener } from './formats.ts';
import { openHgt, openR16 } from './headerless.ts';
import { channelReader, type Pixels, type Rgba } from './pixels.ts';
import { openPng } from './png.ts';
import { openTga } from './tga.ts';

/** The larger decoders are downloaded only when a file needs them. */
export async function openerFor(format: ImageFormat): Promise<Opener> {
  if (format === 'exr') return (await import('./exr.ts')).openExr;
  if (format === 'tiff') return (await import('./tiff.ts')).openTiff;
  if (format === 'jpeg') return (await import('./jpeg-webp.ts')).openJpegOrWebp;
  return { png: openPng, tga: openTga, hgt: openHgt, r16: openR16 }[format];
}

/** Errors continue "Cannot open NAME: ". */
export async function decodeImage(file: Blob, maxSide?: number): Promise<Pixels> {
  checkBytes(file);
  return decodeWith(await openerFor(await formatOf(file)), file, maxSide);
}

/** An image as a material's texture holds it. */
export async function texelsOf(file: Blob, maxSide?: number): Promise<Rgba> {
  const pixels = await decodeImage(file, maxSide);
  const { width, height } = pixels;
  const readers = (['red', 'green', 'blue', 'alpha'] as const).map((name) => channelReader(pixels, name));
  const { buffer } = new Uint8ClampedArray(4 * width * height).map((_, i) => 255 * readers[i % 4](i >> 2));
  return { width, height, data: new Uint8Array(buffer) };
}
