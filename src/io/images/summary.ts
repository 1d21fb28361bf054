/** What is worth knowing of an image before it is put to use. */
import { elevationOf, type Elevation } from './elevation.ts';
import { heightRangeOf, isMeasured, type HeightRange } from './heights.ts';
import { guessEncoding } from './packed-heights.ts';
import { rgbReaders, type Channel, type Pixels, type Size } from './pixels.ts';
import { channelSource, type Appearance } from './slots.ts';

export interface ImageSummary extends Size {
  appearance: Appearance;
  /** The channel that would give the heights, and its range. */
  channel: Channel;
  range: HeightRange;
  /** Whether that channel needs normalising. */
  isMeasured: boolean;
  white: number;
  elevation: Elevation;
  /** Each continues "NAME ". */
  remarks: string[];
}

const SAMPLES = 4096;
/** Steps by this share of the image never fall in time with its rows. */
const GOLDEN_RATIO = 0.618_033_988_75;

function appearanceOf(pixels: Pixels): Appearance {
  const readers = rgbReaders(pixels);
  let [coloured, normals] = [0, 0];
  for (let i = 0; i < SAMPLES; i++) {
    const pixel = Math.floor(((i * GOLDEN_RATIO) % 1) * pixels.width * pixels.height);
    const rgb = readers.map((read) => read(pixel));
    if (!(Math.max(...rgb) - Math.min(...rgb) > 0.02)) continue;
    coloured++;
    const [x, y, z] = rgb.map((value) => 2 * value - 1);
    if (z > 0.2 && Math.abs(Math.hypot(x, y, z) - 1) < 0.15) normals++;
  }
  if (coloured < 0.05 * SAMPLES) return 'grey';
  return normals > 0.8 * coloured ? 'normals' : 'color';
}

export function summarise(pixels: Pixels, name: string): ImageSummary {
  const { width, height, white, remarks = [] } = pixels;
  const seen = appearanceOf(pixels);
  const named = channelSource('height', name).channel;
  const encoding = seen === 'color' && named === 'red' ? guessEncoding(pixels) : undefined;
  const channel = encoding ?? named;
  const range = heightRangeOf(pixels, channel);
  const measured = encoding !== undefined || isMeasured(pixels, range);
  return {
    width,
    height,
    white,
    appearance: encoding ? 'grey' : seen,
    channel,
    range,
    isMeasured: measured,
    elevation: elevationOf(pixels, name, { channel, range, isMeasured: measured }),
    remarks,
  };
}

const written = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 4 });

/** What to tell someone who uses an image as heights. Each continues "NAME ". */
export function rangeRemarks({ min, max, gaps }: HeightRange): string[] {
  const remarks =
    gaps > 0 ? [`has no data in ${written(gaps)} of its pixels, which take the lowest height.`] : [];
  return min === max ? [...remarks, 'has the same height everywhere.'] : remarks;
}

/** The same, for someone who normalises it only if it is measured. */
export function heightRemarks({ range, isMeasured, white }: ImageSummary): string[] {
  const [remarks, span] = [rangeRemarks(range), range.max - range.min];
  const ends = `from ${written(range.min)} to ${written(range.max)}`;
  if (span === 0) return remarks;
  if (isMeasured) remarks.push(`runs ${ends}, so Normalise is on.`);
  else if (span < white / 16) remarks.push(`runs only ${ends}. If it looks flat, turn Normalise on.`);
  return remarks;
}
