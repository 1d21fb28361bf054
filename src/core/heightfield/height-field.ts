import { checkKeys, checkNumber, checkObject, refuse } from '../checks.ts';
import { numberSpecs } from '../settings/specs.ts';
import type { HeightMap, Region } from '../types.ts';
import { noteChange, wholeOf } from './changes.ts';
import { heightRange, updateRange } from './range.ts';

/** Each is called as soon as a field's lowest or highest value has changed, which moves bounds. */
export const rangeListeners = new Set<() => void>();

const regionKeys = ['x', 'y', 'width', 'height'] as const;

/** The whole texels of the map that a region touches. */
function clip(region: Region, map: HeightMap): Region {
  checkObject('region', region, '{ x, y, width, height }, or nothing for the whole field');
  checkKeys('region.', { ...region }, [...regionKeys]);
  for (const key of regionKeys) {
    const least = key.length > 1 ? 0 : numberSpecs.scale.min;
    checkNumber(`region.${key}`, region[key], { min: least, max: numberSpecs.scale.max });
  }
  const [x, y] = [Math.max(Math.floor(region.x), 0), Math.max(Math.floor(region.y), 0)];
  return {
    x,
    y,
    width: Math.min(Math.ceil(region.x + region.width), map.width) - x,
    height: Math.min(Math.ceil(region.y + region.height), map.height) - y,
  };
}

/** A map that can be changed in place: write to `data`, and then call `changed`. */
export class HeightField implements HeightMap {
  readonly width: number;
  readonly height: number;
  /** The array that was given, and no copy. Row 0 is v = 0. */
  readonly data: Float32Array;
  /** Also those that were refused, whose other texels are still to be taken. */
  readonly #waiting: Region[] = [];

  /** `data` has one number a texel, or four for vectors or a stamp. */
  constructor(map: HeightMap) {
    checkObject('map', map, '{ width, height, data }');
    this.width = map.width;
    this.height = map.height;
    this.data = map.data;
    if (Object.prototype.toString.call(map.data) !== '[object Float32Array]')
      refuse('map.data', 'is not a Float32Array', 'Pass one, such as Float32Array.from(values)');
    heightRange(this, 'map', map.data.length === 4 * map.width * map.height ? 4 : 1);
  }

  /**
   * Every mesh that uses the field follows, at a cost that depends on the region's size. The region is in texels, and
   * may reach past the borders. By default it is the whole field.
   */
  changed(region?: Region): void {
    const inside = region === undefined ? wholeOf(this) : clip(region, this);
    if (inside.width > 0 && inside.height > 0) this.#waiting.push(inside);
    const before = heightRange(this, 'HeightField', this.data.length / (this.width * this.height));
    const after = updateRange(this, this.#waiting);
    for (const part of this.#waiting.splice(0)) noteChange(this, part);
    if (after !== before) for (const listener of rangeListeners) listener();
  }
}
