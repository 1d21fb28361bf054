import { decode as decodePng } from 'fast-png';
import { imageSize } from 'image-size';
import { checkBytes, checkPixels } from '../limits.ts';
import { isExr, openExr } from './exr.ts';
import type { Pixels } from './pixels.ts';

/** An image of which only the header has been read. */
export interface OpenImage {
  width: number;
  height: number;
  decode(): Pixels | Promise<Pixels>;
}

// Offsets into a PNG file, whose first chunk is always its header.
const PNG = { depth: 24, colorType: 25 };
const PALETTE = 3;

async function readPng(bytes: Uint8Array): Promise<Pixels> {
  if (bytes[PNG.depth] >= 8 && bytes[PNG.colorType] !== PALETTE) {
    const { width, height, channels, data, depth } = decodePng(bytes, { checkCrc: true });
    return { width, height, channels, data, white: 2 ** depth - 1 };
  }
  return (await import('./packed-png.ts')).readPackedPng(bytes);
}

async function readInBrowser(file: Blob): Promise<Pixels> {
  // Heights are data, so no colour profile may touch them.
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: 'none', premultiplyAlpha: 'none' });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return { width, height, channels: 4, data: context.getImageData(0, 0, width, height).data, white: 255 };
}

async function openImage(file: Blob): Promise<OpenImage> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (isExr(bytes)) return openExr(bytes);
  if (['II', 'MM'].includes(String.fromCharCode(bytes[0], bytes[1])))
    return (await import('./tiff.ts')).openTiff(bytes.buffer);
  const { width, height, type = '' } = imageSize(bytes);
  if (type === 'png') return { width, height, decode: () => readPng(bytes) };
  if (['jpg', 'webp'].includes(type)) return { width, height, decode: () => readInBrowser(file) };
  throw new Error(`Unsupported image type ${type}`);
}

/** Goes by the file's contents, not its name. Errors continue "Cannot open NAME: ". */
export async function decodeImage(file: Blob, maxSide: number): Promise<Pixels> {
  checkBytes(file);
  const image = await openImage(file).catch((cause: unknown) => {
    throw new Error('it is not a whole PNG, JPEG, WebP, TIFF or EXR image. Export it again.', { cause });
  });
  const { width, height } = image;
  checkPixels(width, height);
  if (Math.max(width, height) > maxSide)
    throw new Error(
      `it has ${width} × ${height} pixels, and this device takes ${maxSide} a side. Scale it down.`,
    );
  try {
    if (!(width > 0 && height > 0)) throw new Error('No pixels');
    return await image.decode();
  } catch (cause) {
    throw new Error('its pixels are cut short, damaged, or stored in a rare form. Export it again.', {
      cause,
    });
  }
}
