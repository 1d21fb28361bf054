/** An image as its file holds it. The top row comes first, and is v = 0, as in glTF. */
export interface Pixels {
  width: number;
  height: number;
  /** Grey, grey and alpha, RGB, or RGBA. */
  channels: number;
  data: ArrayLike<number>;
  /** The sample that stands for 1. It is 1 for floating-point images. */
  white: number;
}

/** Four bytes a texel. */
export interface Rgba {
  width: number;
  height: number;
  data: Uint8Array<ArrayBuffer>;
}

export type Channel = 'red' | 'green' | 'blue' | 'alpha' | 'luminance';

/** Reads one channel by the pixel's index, with white as 1. */
export function channelReader(pixels: Pixels, channel: Channel): (pixel: number) => number {
  const { channels, data, white } = pixels;
  const at = (offset: number) => (pixel: number) => data[pixel * channels + offset] / white;
  if (channel === 'alpha') return channels % 2 === 0 ? at(channels - 1) : () => 1;
  if (channels < 3) return at(0);
  const [red, green, blue] = [at(0), at(1), at(2)];
  if (channel !== 'luminance') return { red, green, blue }[channel];
  return (pixel) => 0.2126 * red(pixel) + 0.7152 * green(pixel) + 0.0722 * blue(pixel);
}

export const rgbReaders = (pixels: Pixels): ((pixel: number) => number)[] =>
  (['red', 'green', 'blue'] as const).map((channel) => channelReader(pixels, channel));
