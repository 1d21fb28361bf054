import { checkLength, checkObject, refuse } from '../checks.ts';
import { HUGE } from '../settings/specs.ts';
import type { HeightMap, Region } from '../types.ts';
import { isGpuMap } from './gpu-map.ts';
import { wholeOf } from './changes.ts';

export interface HeightRange {
  min: number;
  max: number;
}

const { abs } = Math;

// The range of each square block of this side is kept, so that an edit is followed by reading its own blocks alone.
const BLOCK = 64;

const known = new WeakMap<HeightMap, { range: HeightRange; blocks: Float64Array }>();

function refuseValue({ width, height, data }: HeightMap, field: string, index: number): never {
  const texel = Math.floor(index / (data.length / (width * height)));
  return refuse(
    `${field}.data[${index}]`,
    `is ${data[index]}, at column ${texel % width} of row ${Math.floor(texel / width)}`,
    'If it marks missing data, fill the texel with a real value',
  );
}

function measureBlocks(map: HeightMap, field: string, blocks: Float64Array, region: Region): void {
  const { width, height, data } = map;
  const channels = data.length / (width * height);
  for (let top = region.y - (region.y % BLOCK); top < region.y + region.height; top += BLOCK) {
    for (let left = region.x - (region.x % BLOCK); left < region.x + region.width; left += BLOCK) {
      let min = Infinity;
      let max = -Infinity;
      for (let row = top; row < Math.min(top + BLOCK, height); row++) {
        const end = channels * (row * width + Math.min(left + BLOCK, width));
        for (let i = channels * (row * width + left); i < end; i++) {
          const value = data[i];
          if (typeof value === 'number' && value >= min && value <= max) continue;
          if (typeof value !== 'number' || !(abs(value) <= HUGE)) refuseValue(map, field, i);
          if (value < min) min = value;
          if (value > max) max = value;
        }
      }
      const at = 2 * ((top / BLOCK) * Math.ceil(width / BLOCK) + left / BLOCK);
      blocks[at] = min;
      blocks[at + 1] = max;
    }
  }
}

function rangeOf(blocks: Float64Array): HeightRange {
  let min = Infinity;
  let max = -Infinity;
  for (let at = 0; at < blocks.length; at += 2) {
    if (blocks[at] < min) min = blocks[at];
    if (blocks[at + 1] > max) max = blocks[at + 1];
  }
  return { min, max };
}

/** Validates a map and finds its lowest and highest value. The object that it returns changes only when they do. */
export function heightRange(map: HeightMap, field = 'displacement.map', channels = 1): HeightRange {
  checkObject(
    field,
    map,
    typeof map === 'string' ? 'the result of await loadHeightField(url)' : '{ width, height, data }',
  );
  if (isGpuMap(map)) return map.range;
  if ('createView' in map || 'getInternalTexture' in map)
    refuse(field, 'is a texture, which cannot be read here', 'Pass { width, height, data }');
  if (!('width' in (map as object)))
    refuse(field, 'is no map', 'Pass { width, height, data }, or await loadHeightField(source)');
  const length = channels * map.width * map.height;
  if (known.has(map) && map.data.length === length) return known.get(map)!.range;

  for (const side of ['width', 'height'] as const) {
    if (!Number.isInteger(map[side]) || map[side] < 1) {
      refuse(`${field}.${side}`, `is ${map[side]}`, 'Use a whole number of at least 1');
    }
  }
  checkLength(`${field}.data`, map.data, length);
  const blocks = new Float64Array(2 * Math.ceil(map.width / BLOCK) * Math.ceil(map.height / BLOCK));
  measureBlocks(map, field, blocks, wholeOf(map));
  return known.set(map, { range: rangeOf(blocks), blocks }).get(map)!.range;
}

/** Validates these regions of a map again. Gives its range, if that was ever asked for. */
export function updateRange(map: HeightMap, regions: Region[]): HeightRange | undefined {
  const entry = known.get(map);
  if (!entry) return undefined;
  for (const region of regions) measureBlocks(map, 'HeightField', entry.blocks, region);
  const range = rangeOf(entry.blocks);
  if (range.min !== entry.range.min || range.max !== entry.range.max) entry.range = range;
  return entry.range;
}
