/** The slow part of `loadHeightField`, which a worker does where there is one. */
import type { HeightMap } from '../../core/types.ts';
import { deterrace } from '../images/deterrace.ts';
import { decodeWith, type HeaderlessFormat, type Opener } from '../images/formats.ts';
import { toHeights, toVectors } from '../images/heights.ts';
import { canBePacked, guessEncoding } from '../images/packed-heights.ts';
import { channelReader, type Encoding, type Pixels } from '../images/pixels.ts';

export interface HeightFieldOptions {
  /** `red`, `green`, `blue`, `alpha` or `luminance`. By default `red`, which in a grey image is the grey. */
  channel?: string;
  /** Reads metres that are packed into red, green and blue. */
  encoding?: Encoding;
  /**
   * Puts the image's bottom row at v = 0, as a Babylon `Texture` does. It is on by default. Turn it off for the UVs of
   * a glTF model.
   */
  flipY?: boolean;
  /** The value, as the file holds it, that marks a gap. Gaps take the lowest height. */
  noData?: number;
  /** Stretches the lowest height to 0 and the highest to 1. */
  normalize?: boolean;
  /** Turns the terraces of an 8-bit map into slopes, and keeps its cliffs. */
  deterrace?: boolean;
  /** For a file with no header, if its name does not end in .hgt, .r16 or .raw. */
  format?: HeaderlessFormat;
  /** Reads red, green and blue for `displacement.vectors`, as four numbers a texel. */
  vectors?: boolean;
}

export interface ReadField extends HeightMap {
  /** Each continues "NAME ". */
  remarks: string[];
}

function heightsOf(pixels: Pixels, options: HeightFieldOptions): HeightMap {
  const { encoding, channel = 'red', normalize = false } = options;
  const { width, height, sampleType } = pixels;
  if (encoding && !canBePacked(pixels))
    throw new Error(`it is not an 8-bit colour image, as ${encoding} tiles are. Leave the encoding out.`);
  const white = !encoding && sampleType === 'unsigned' && pixels.white <= 65_535 ? pixels.white : 1;
  const read = channelReader(pixels, encoding ?? (channel as 'red'), 1);
  const noData = options.noData === undefined ? NaN : Math.fround(options.noData);
  const data = new Float32Array(width * height).map((_, i) => {
    const sample = read(i);
    return sample === pixels.noData || Math.fround(sample) === noData ? NaN : sample / white;
  });
  const plain = (data: Float32Array, normalise: boolean): HeightMap =>
    toHeights(
      { width, height, data, channels: 1, sampleType: 'float', white: 1 },
      { channel: 'red', normalise, invert: false },
    );
  if (!options.deterrace) return plain(data, normalize);
  const unit = encoding ? 0 : sampleType === 'float' ? 1 / 255 : 1 / white;
  const sloped = deterrace(plain(data, false), unit);
  return normalize ? plain(sloped.data, true) : sloped;
}

function flipRows({ height, data }: HeightMap): void {
  const length = data.length / height;
  for (let top = 0, bottom = data.length - length; top < bottom; top += length, bottom -= length) {
    const row = data.slice(top, top + length);
    data.copyWithin(top, bottom, bottom + length).set(row, bottom);
  }
}

/** Errors continue "Cannot open NAME: ". */
export async function readField(open: Opener, file: Blob, options: HeightFieldOptions): Promise<ReadField> {
  const pixels = await decodeWith(open, file);
  const map = options.vectors ? toVectors(pixels) : heightsOf(pixels, options);
  if (options.flipY ?? true) flipRows(map);
  const guess = !options.vectors && !options.encoding && !options.channel && guessEncoding(pixels);
  const packed = guess
    ? [`seems to pack heights in its colours. Pass encoding: '${guess}' to loadHeightField.`]
    : [];
  return { ...map, remarks: [...(pixels.remarks ?? []), ...packed] };
}
