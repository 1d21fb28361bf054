import { IMAGE_FORMATS } from '../file-roles.ts';
import { checkBytes, checkPixels } from '../limits.ts';
import { channelReader, UnsupportedImage, type OpenImage, type Pixels, type Rgba } from './pixels.ts';
import { openPng } from './png.ts';
import { openTga } from './tga.ts';

/** Returns what reads the header. The larger decoders are downloaded only when a file needs them. */
async function openerFor(file: Blob): Promise<() => OpenImage | Promise<OpenImage>> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const signature = String.fromCharCode(...bytes.subarray(0, 12));
  if (signature.startsWith('\x89PNG')) return () => openPng(bytes);
  if (signature.startsWith('v/1\x01')) {
    const { openExr } = await import('./exr.ts');
    return () => openExr(bytes);
  }
  if (/^(II|MM)/.test(signature)) {
    const { openTiff } = await import('./tiff.ts');
    return () => openTiff(bytes.buffer);
  }
  if (/^(\xff\xd8|RIFF.{4}WEBP)/s.test(signature)) {
    const { openJpegOrWebp } = await import('./jpeg-webp.ts');
    return () => openJpegOrWebp(file, bytes);
  }
  return () => openTga(bytes);
}

/** Puts `message` in place of a decoder's own, which means nothing to the user. */
async function explained<Result>(action: () => Result | Promise<Result>, message: string): Promise<Result> {
  try {
    return await action();
  } catch (cause) {
    throw cause instanceof UnsupportedImage ? cause : new Error(message, { cause });
  }
}

/** Goes by the file's contents, not its name. Errors continue "Cannot open NAME: ". */
export async function decodeImage(file: Blob, maxSide = Infinity): Promise<Pixels> {
  checkBytes(file);
  const open = await openerFor(file);
  const { width, height, decode } = await explained(
    open,
    `it is not a whole ${IMAGE_FORMATS} image. Export it again.`,
  );
  if (!(width > 0 && height > 0)) throw new Error('it has no pixels. Export it again.');
  checkPixels(width, height);
  if (Math.max(width, height) > maxSide)
    throw new Error(
      `it has ${width} × ${height} pixels, and this device takes ${maxSide} a side. Scale it down.`,
    );
  return explained(decode, 'its pixels are cut short, damaged, or stored in a rare form. Export it again.');
}

/** An image as a material's texture holds it. */
export async function texelsOf(file: Blob, maxSide?: number): Promise<Rgba> {
  const pixels = await decodeImage(file, maxSide);
  const { width, height } = pixels;
  const readers = (['red', 'green', 'blue', 'alpha'] as const).map((name) => channelReader(pixels, name));
  const { buffer } = new Uint8ClampedArray(4 * width * height).map((_, i) => 255 * readers[i % 4](i >> 2));
  return { width, height, data: new Uint8Array(buffer) };
}
