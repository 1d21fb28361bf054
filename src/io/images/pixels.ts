export type Samples =
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array
  | Int8Array
  | Int16Array
  | Int32Array
  | Float32Array
  | Float64Array;

export interface Size {
  width: number;
  height: number;
}

export interface Georeference {
  /** The metres on the ground from one column to the next, and from one row to the next. */
  spacing: [number, number];
  /** The metres that one unit of height stands for. */
  heightUnit: number;
}

/** An image with the values that its file holds. The top row comes first, and is v = 0, as in glTF. */
export interface Pixels extends Size {
  /** Grey, grey and alpha, RGB, or RGBA. */
  channels: number;
  data: Samples;
  sampleType: 'unsigned' | 'signed' | 'float';
  /** The largest whole number that the file could hold, or 1 for floats. */
  white: number;
  /** The value that the file declares to mark a gap. */
  noData?: number;
  georeference?: Georeference;
  /** The parts of the file that were left out. Each continues "NAME ". */
  remarks?: string[];
}

/** An image of which only the header has been read. */
export interface OpenImage extends Size {
  decode(): Pixels | Promise<Pixels>;
}

/** Four bytes a texel. */
export interface Rgba extends Size {
  data: Uint8Array<ArrayBuffer>;
}

/** A sound file that uses a feature which is not read. The message continues "Cannot open NAME: ". */
export class UnsupportedImage extends Error {}

/** How map tiles pack metres into red, green and blue. */
export const encodings = ['terrain-rgb', 'terrarium'] as const;
export type Encoding = (typeof encodings)[number];

export type Channel = 'red' | 'green' | 'blue' | 'alpha' | 'luminance' | Encoding;

/** Gives a value for a pixel's index. */
export type Reader = (pixel: number) => number;

/** Reads one channel, divided by `white`. */
export function channelReader(pixels: Pixels, channel: Channel, white = pixels.white): Reader {
  const { channels, data } = pixels;
  const at = (offset: number) => (pixel: number) => data[pixel * channels + offset] / white;
  if (channel === 'alpha') return channels % 2 === 0 ? at(channels - 1) : () => pixels.white / white;
  if (channels < 3) return at(0);
  const [red, green, blue] = [at(0), at(1), at(2)];
  if (channel === 'luminance')
    return (pixel) => 0.2126 * red(pixel) + 0.7152 * green(pixel) + 0.0722 * blue(pixel);
  if (channel !== 'terrain-rgb' && channel !== 'terrarium') return { red, green, blue }[channel];
  const [perMetre, lowest] = channel === 'terrarium' ? [256, -32_768] : [10, -10_000];
  return (pixel) => {
    const i = pixel * channels;
    // A tile is transparent where it has no data.
    if (channels === 4 && data[i + 3] === 0) return NaN;
    return (65_536 * data[i] + 256 * data[i + 1] + data[i + 2] + lowest * perMetre) / perMetre / white;
  };
}

export const rgbReaders = (pixels: Pixels, white?: number): Reader[] =>
  (['red', 'green', 'blue'] as const).map((channel) => channelReader(pixels, channel, white));

/** Turns an image upright. `orientation` is TIFF's and EXIF's: 1 is upright, and 5 to 8 store columns as rows. */
export function upright(pixels: Pixels, orientation = 1): Pixels {
  if (!(orientation >= 2 && orientation <= 8)) return pixels;
  const { channels, data: stored } = pixels;
  const isTransposed = orientation >= 5;
  const startsRight = [2, 3, 6, 7].includes(orientation);
  const startsAtBottom = [3, 4, 7, 8].includes(orientation);
  const [width, height] = isTransposed ? [pixels.height, pixels.width] : [pixels.width, pixels.height];
  const data = stored.slice();
  for (let y = 0, to = 0; y < height; y++) {
    const row = startsAtBottom ? height - 1 - y : y;
    for (let x = 0; x < width; x++) {
      const column = startsRight ? width - 1 - x : x;
      const from = channels * (isTransposed ? column * height + row : row * width + column);
      for (let k = 0; k < channels; k++) data[to++] = stored[from + k];
    }
  }
  return { ...pixels, width, height, data };
}

/** Expands indices into a palette of four bytes a colour. */
export function fromPalette(size: Size, indices: Samples, palette: Samples): Pixels {
  const data = new Uint8Array(4 * indices.length);
  for (let i = 0; i < indices.length; i++) {
    const color = 4 * indices[i];
    if (!(color >= 0 && color < palette.length)) throw new Error('An index is outside the palette');
    for (let k = 0; k < 4; k++) data[4 * i + k] = palette[color + k];
  }
  return { ...size, channels: 4, data, sampleType: 'unsigned', white: 255 };
}

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** `subarray` for a length that a file claims, which must not pass the end. */
export function bytesAt(bytes: Uint8Array, start: number, length: number): Uint8Array {
  if (start + length > bytes.length) throw new Error('The file ends too soon');
  return bytes.subarray(start, start + length);
}
