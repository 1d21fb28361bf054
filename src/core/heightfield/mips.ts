import type { HeightMap } from '../types.ts';

/** A map and its coarser levels, each half the size of the one before, rounded down. */
export interface Pyramid extends HeightMap {
  coarser: HeightMap[];
}

/** Halves one axis. Each new texel is the mean of what it covers, so that an odd size shifts nothing. */
function halve(values: Float32Array, outer: number, size: number, inner: number): Float32Array {
  const half = Math.max(size >> 1, 1);
  const ratio = size / half;
  const halved = new Float32Array(outer * half * inner);
  for (let line = 0; line < outer; line++) {
    for (let texel = 0; texel < half; texel++) {
      const from = texel * ratio;
      const to = Math.min(from + ratio, size);
      for (let old = Math.floor(from); old < to; old++) {
        const share = (Math.min(old + 1, to) - Math.max(old, from)) / ratio;
        const source = (line * size + old) * inner;
        const target = (line * half + texel) * inner;
        for (let k = 0; k < inner; k++) halved[target + k] += share * values[source + k];
      }
    }
  }
  return halved;
}

function nextLevel({ width, height, data }: HeightMap): HeightMap {
  const channels = data.length / (width * height);
  const rows = Math.max(height >> 1, 1);
  return {
    width: Math.max(width >> 1, 1),
    height: rows,
    data: halve(halve(data, 1, height, width * channels), rows, width, channels),
  };
}

const known = new WeakMap<HeightMap, Pyramid>();

/** Levels 1 and up, made once for each map object. */
export function mipsOf(map: HeightMap): Pyramid {
  if (!known.has(map)) {
    const levels = [nextLevel(map)];
    for (let last = levels[0]; last.width * last.height > 1;) levels.push((last = nextLevel(last)));
    known.set(map, { ...levels[0], coarser: levels.slice(1) });
  }
  return known.get(map)!;
}

/** A texel of the level that is read, in spacings of the vertices. */
export const FILTER_WIDTH = 1.5;
