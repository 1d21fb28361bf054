/** JPEG and WebP, which browsers decode themselves. Node gets them from jpeg-js and libwebp. */
import { imageSize } from 'image-size';
import { upright, type OpenImage, type Pixels } from './pixels.ts';

const RGBA = { channels: 4, sampleType: 'unsigned', white: 255 } as const;

async function readInBrowser(file: Blob): Promise<Pixels> {
  // Heights are data, so no colour profile may touch them.
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: 'none', premultiplyAlpha: 'none' });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return { ...RGBA, width, height, data: context.getImageData(0, 0, width, height).data };
}

async function readJpeg(bytes: Uint8Array): Promise<Pixels> {
  const { decode } = (await import('jpeg-js')).default;
  const options = { tolerantDecoding: false, maxResolutionInMP: 135, maxMemoryUsageInMB: 4096 };
  const { width, height, data } = decode(bytes, { ...options, useTArray: true });
  return { ...RGBA, width, height, data };
}

export function openJpegOrWebp(bytes: Uint8Array, file: Blob): OpenImage {
  const { width, height, type, orientation } = imageSize(bytes);
  async function decode(): Promise<Pixels> {
    if (typeof createImageBitmap === 'function') return readInBrowser(file);
    if (type === 'jpg') return upright(await readJpeg(bytes), orientation);
    const { data } = await (await import('./webp-in-node.ts')).decodeWebp(bytes);
    return { ...RGBA, width, height, data };
  }
  return { width, height, decode };
}
