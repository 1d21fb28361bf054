import { decode, hasPngSignature } from 'fast-png';
import type { HeightMap } from '../core/types.ts';

/** WebGPU's default limit on a texture's side. */
const MAX_SIDE = 8192;

// Offsets into a PNG file, whose first chunk is always its header.
const PNG = { width: 16, height: 20, depth: 24, colorType: 25, headerEnd: 29 };
const PALETTE = 3;

function checkSize(width: number, height: number): void {
  if (Math.max(width, height) > MAX_SIDE) {
    throw new Error(`it is ${width} × ${height} pixels. Scale it down to ${MAX_SIDE} a side.`);
  }
}

function firstChannel(samples: ArrayLike<number>, width: number, height: number, white: number): HeightMap {
  const data = new Float32Array(width * height);
  const channels = samples.length / data.length;
  for (let i = 0; i < data.length; i++) data[i] = samples[i * channels] / white;
  return { width, height, data };
}

const unreadable = (cause: unknown): Error =>
  new Error('it is not a whole PNG, JPEG or WebP image. Export it again.', { cause });

function decodePng(bytes: Uint8Array): HeightMap {
  try {
    const png = decode(bytes);
    return firstChannel(png.data, png.width, png.height, 2 ** png.depth - 1);
  } catch (cause) {
    throw unreadable(cause);
  }
}

async function decodeInBrowser(file: Blob): Promise<HeightMap> {
  // Heights are data, so no colour profile may touch them.
  const options = { colorSpaceConversion: 'none', premultiplyAlpha: 'none' } as const;
  const bitmap = await createImageBitmap(file, options).catch((cause: unknown) => {
    throw unreadable(cause);
  });
  try {
    const { width, height } = bitmap;
    checkSize(width, height);
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
    context.drawImage(bitmap, 0, 0);
    return firstChannel(context.getImageData(0, 0, width, height).data, width, height, 255);
  } finally {
    bitmap.close();
  }
}

/** Reads an image's first channel as heights from 0 to 1. The top row is v = 0, as in glTF. */
export async function readHeightImage(file: Blob): Promise<HeightMap> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!hasPngSignature(bytes) || bytes.length < PNG.headerEnd) return decodeInBrowser(file);

  const header = new DataView(bytes.buffer);
  checkSize(header.getUint32(PNG.width), header.getUint32(PNG.height));
  // A canvas keeps 8 bits, which is all that palettes and packed pixels have.
  const packed = bytes[PNG.depth] < 8 || bytes[PNG.colorType] === PALETTE;
  return packed ? decodeInBrowser(file) : decodePng(bytes);
}
