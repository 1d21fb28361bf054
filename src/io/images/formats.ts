/** What all decoders share. It imports none of them, so that a worker can hold just one. */
import { IMAGE_FORMATS } from '../file-roles.ts';
import { checkPixels } from '../limits.ts';
import { UnsupportedImage, type OpenImage, type Pixels } from './pixels.ts';

export type HeaderlessFormat = 'hgt' | 'r16';
/** `jpeg` also stands for WebP. */
export type ImageFormat = 'png' | 'exr' | 'tiff' | 'jpeg' | 'tga' | HeaderlessFormat;
/** Reads the header. */
export type Opener = (bytes: Uint8Array<ArrayBuffer>, file: Blob) => OpenImage | Promise<OpenImage>;

/** Goes by the file's contents. Only the formats that have no header go by its name. */
export async function formatOf(file: Blob, name = (file as File).name ?? ''): Promise<ImageFormat> {
  const signature = String.fromCharCode(...new Uint8Array(await file.slice(0, 12).arrayBuffer()));
  if (signature.startsWith('\x89PNG')) return 'png';
  if (/\.hgt$/i.test(name)) return 'hgt';
  if (/\.(r16|raw)$/i.test(name)) return 'r16';
  if (signature.startsWith('v/1\x01')) return 'exr';
  if (/^(II|MM)/.test(signature)) return 'tiff';
  return /^(\xff\xd8|RIFF.{4}WEBP)/s.test(signature) ? 'jpeg' : 'tga';
}

/** Puts `message` in place of a decoder's own, which means nothing to the user. */
async function explained<Result>(action: () => Result | Promise<Result>, message: string): Promise<Result> {
  try {
    return await action();
  } catch (cause) {
    throw cause instanceof UnsupportedImage ? cause : new Error(message, { cause });
  }
}

/** Errors continue "Cannot open NAME: ". */
export async function decodeWith(open: Opener, file: Blob, maxSide = Infinity): Promise<Pixels> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { width, height, decode } = await explained(
    () => open(bytes, file),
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
