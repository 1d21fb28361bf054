/** Heights that map tiles pack into red, green and blue. */
import { channelReader, encodings, rgbReaders, type Encoding, type Pixels } from './pixels.ts';

const SAMPLES = 16_384;
/** In metres. Terrain-RGB has no sea floor, and a picture with no red would lie far below this. */
const GROUND: Record<Encoding, [number, number]> = {
  'terrain-rgb': [-500, 9000],
  terrarium: [-11_000, 9000],
};

export const canBePacked = ({ channels, white }: Pixels): boolean => channels >= 3 && white === 255;

/**
 * The encoding that an image seems to have. Red is the highest digit of a height, so it changes only where green
 * overflows, which no photograph or normal map does.
 */
export function guessEncoding(pixels: Pixels): Encoding | undefined {
  const { width, height } = pixels;
  if (!canBePacked(pixels) || width < 8) return undefined;
  const [red, green, blue] = rgbReaders(pixels, 1);
  const count = Math.min(width * height, SAMPLES);
  // A prime step visits all columns.
  const samples = Array.from({ length: count }, (_, i) => (i * 104_729) % (width * height));
  const pairs = samples.filter((pixel) => pixel % width > 0);
  const step = (read: typeof red, pixel: number): number => read(pixel) - read(pixel - 1);
  const carries = pairs.filter((pixel) => step(red, pixel) !== 0);
  const overflows = carries.filter((pixel) => step(red, pixel) * step(green, pixel) < -100);
  const hasDetail = pairs.some((pixel) => step(green, pixel) !== 0 || step(blue, pixel) !== 0);
  const hasOneRed = samples.every((pixel) => red(pixel) === red(samples[0]));
  if (!hasDetail || !(carries.length > 0 ? overflows.length > 0.8 * carries.length : hasOneRed))
    return undefined;
  return encodings.find((encoding) => {
    const [read, [low, high]] = [channelReader(pixels, encoding, 1), GROUND[encoding]];
    return samples.every((pixel) => Number.isNaN(read(pixel)) || (read(pixel) >= low && read(pixel) <= high));
  });
}
