import type { HeightMap, Region } from '../types.ts';
import { changesSince, latestRevision, noteChange, wholeOf } from './changes.ts';

const { floor, max, min } = Math;

/** A map and its coarser levels, each half the size of the one before, rounded down. */
export interface Pyramid extends HeightMap {
  coarser: HeightMap[];
  /** Takes the changes of the map that it was made from, and notes those of each level. */
  catchUp(): void;
}

/**
 * `update` brings the levels in line with a region of the map. Unless told to, it notes no changes. Levels that are
 * filled already come with the revision at which that began.
 */
export function pyramidOver(
  map: HeightMap,
  levels: HeightMap[],
  update: (region: Region, note?: (level: number, changed: Region) => void) => void,
  filledAt?: number,
): Pyramid {
  if (filledAt === undefined) update(wholeOf(map));
  let seen = filledAt ?? latestRevision();
  const pyramid = {
    ...levels[0],
    coarser: levels.slice(1),
    catchUp(): void {
      if (seen === latestRevision()) return;
      for (const region of changesSince(map, seen))
        update(region, (level, changed) => noteChange(level === 0 ? pyramid : levels[level], changed));
      seen = latestRevision();
    },
  };
  return pyramid;
}

/** Each new texel is the mean of what it covers, so that an odd size shifts nothing. Returns the texels that it wrote. */
function halve(source: HeightMap, target: HeightMap, region: Region): Region {
  const channels = source.data.length / (source.width * source.height);
  const [across, down] = [source.width / target.width, source.height / target.height];
  const [x, y] = [floor(region.x / across), floor(region.y / down)];
  const right = min(Math.ceil((region.x + region.width) / across), target.width);
  const top = min(Math.ceil((region.y + region.height) / down), target.height);
  const first = floor(x * across);
  const line = new Float32Array(channels * (min(Math.ceil(right * across) + 1, source.width) - first));
  const [from, to] = [source.data, target.data];
  for (let row = y; row < top; row++) {
    line.fill(0);
    const end = min(row * down + down, source.height);
    for (let old = floor(row * down); old < end; old++) {
      const share = (min(old + 1, end) - max(old, row * down)) / down;
      const start = channels * (old * source.width + first);
      for (let i = 0; i < line.length; i++) line[i] += share * from[start + i];
    }
    to.fill(0, channels * (row * target.width + x), channels * (row * target.width + right));
    for (let column = x; column < right; column++) {
      const end = min(column * across + across, source.width);
      const at = channels * (row * target.width + column);
      for (let old = floor(column * across); old < end; old++) {
        const share = (min(old + 1, end) - max(old, column * across)) / across;
        for (let k = 0; k < channels; k++) to[at + k] += share * line[channels * (old - first) + k];
      }
    }
  }
  return { x, y, width: right - x, height: top - y };
}

function createMips(map: HeightMap): Pyramid {
  const channels = map.data.length / (map.width * map.height);
  const levels: HeightMap[] = [];
  for (let { width, height } = map; levels.length === 0 || width * height > 1;) {
    [width, height] = [max(width >> 1, 1), max(height >> 1, 1)];
    levels.push({ width, height, data: new Float32Array(channels * width * height) });
  }
  return pyramidOver(map, levels, (region, note) =>
    levels.forEach((level, index) => {
      region = halve(levels[index - 1] ?? map, level, region);
      note?.(index, region);
    }),
  );
}

const known = new WeakMap<HeightMap, Pyramid>();

/** Levels 1 and up, made once for each map object, and kept current. */
export function mipsOf(map: HeightMap): Pyramid {
  const mips = known.get(map) ?? known.set(map, createMips(map)).get(map)!;
  mips.catchUp();
  return mips;
}

/** A texel of the level that is read, in spacings of the vertices. */
export const FILTER_WIDTH = 1.5;
