import type { HeightField } from '../core/heightfield/height-field.ts';

type Load = typeof import('../io/heightfield/load-height-field.ts').loadHeightField;

/**
 * Reads a PNG, JPEG, WebP, TIFF, EXR, TGA, SRTM .hgt or 16-bit .r16 or .raw file, at its full precision, in a worker.
 * A page downloads the decoder only when it calls this.
 */
export async function loadHeightField(
  source: Parameters<Load>[0],
  options?: Parameters<Load>[1],
): Promise<HeightField> {
  return (await import('../io/heightfield/load-height-field.ts')).loadHeightField(source, options);
}
