/** Tells a map of the ground from a material's height map, and finds its proportions. */
import { georeferenceOfHgt, georeferenceOfTile } from './georeference.ts';
import type { HeightRange } from './heights.ts';
import { channelReader, encodings, type Channel, type Pixels } from './pixels.ts';

export interface Elevation {
  /**
   * Why it seems to show the ground. `stated`: its format or its tags say so. `likely`: its name or its values do, or
   * it does not tile. `none`: it is more likely a material's.
   */
  evidence: 'stated' | 'likely' | 'none';
  /** The metres from one column to the next, and from one row to the next. */
  spacing?: [number, number];
  /** Its lowest and its highest point, in metres. */
  altitudes?: [number, number];
}

interface Heights {
  channel: Channel;
  range: HeightRange;
  isMeasured: boolean;
}

const GROUND_WORDS =
  /(?<![a-z])(dem|dtm|dsm|srtm|elevation|terrain|topo(graphy)?|island|landscape)(?![a-z])/i;
/** A smaller image is a pattern, whether or not it tiles. */
const LEAST_SIDE = 64;
/** Across the seam of a tiling map, heights step about as much as between any two neighbours. */
const SEAM_RATIO = 3;
/** In metres: more than from the deepest trench to the highest peak. */
const GREATEST_RELIEF = 30_000;

/** Whether opposite edges differ far more than each does from the pixels beside it. */
function hasSeam(pixels: Pixels, { channel, range }: Heights): boolean {
  const { width, height } = pixels;
  const read = channelReader(pixels, channel, 1);
  const differs = (count: number, along: number, across: number, last: number): boolean => {
    let [seam, inside] = [0, 0];
    for (let i = 0; i < count; i++) {
      const values = [1, 0, last, last - 1].map((step) => read(i * along + step * across));
      if (!values.every((value) => value >= range.min && value <= range.max)) continue;
      seam += Math.abs(values[1] - values[2]);
      inside += (Math.abs(values[0] - values[1]) + Math.abs(values[2] - values[3])) / 2;
    }
    return seam > SEAM_RATIO * inside;
  };
  // A trim or a strip tiles one way.
  return differs(height, width, 1, width - 1) && differs(width, 1, width, height - 1);
}

export function elevationOf(pixels: Pixels, name: string, heights: Heights): Elevation {
  const { min, max } = heights.range;
  const isPacked = encodings.some((encoding) => encoding === heights.channel);
  const isHgt = /\.hgt$/i.test(name);
  const georeference = isHgt
    ? georeferenceOfHgt(pixels, name)
    : (pixels.georeference ?? (isPacked ? georeferenceOfTile(pixels, name) : undefined));
  // A GIS also exports shades of grey, stretched over 8 or 16 bits or from 0 to 1.
  const isLowland = georeference && pixels.sampleType !== 'unsigned' && (min < 0 || max > 1);
  const inMetres = (isHgt || heights.isMeasured || isLowland) && max - min <= GREATEST_RELIEF;
  const unit = georeference?.heightUnit ?? 1;

  const isLikely = (): boolean =>
    Math.min(pixels.width, pixels.height) >= LEAST_SIDE &&
    (GROUND_WORDS.test(name.replace(/([a-z])(?=[A-Z])/g, '$1 ')) ||
      /\.(r16|raw)$/i.test(name) ||
      (heights.isMeasured && pixels.sampleType !== 'unsigned') ||
      hasSeam(pixels, heights));
  return {
    evidence: georeference || isHgt || isPacked ? 'stated' : isLikely() ? 'likely' : 'none',
    spacing: georeference?.spacing,
    altitudes: inMetres ? [min * unit, max * unit] : undefined,
  };
}
