/**
 * Which parts of a map have changed, and when. Whatever is made from a map (a mip, a texture, a worker's copy) remembers
 * the revision that it saw, and catches up only when it is next used.
 */
import type { HeightMap, Region } from '../types.ts';

// Past this many, the older half of a map's changes become one.
const MOST_CHANGES = 1024;
// A stroke's regions overlap those just before them.
const MERGE_REACH = 8;

const logs = new WeakMap<object, { revision: number; region: Region }[]>();
let latest = 0;

/** Rises with each change of any map. */
export const latestRevision = (): number => latest;

/** The revision of a map's last change, or 0. */
export const revisionOf = (map: object): number => logs.get(map)?.at(-1)!.revision ?? 0;

export const wholeOf = ({ width, height }: HeightMap): Region => ({ x: 0, y: 0, width, height });

const area = ({ width, height }: Region): number => width * height;

function union(a: Region, b: Region): Region {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const [right, top] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
  return { x, y, width: right - x, height: top - y };
}

export function noteChange(map: HeightMap, region: Region): void {
  const log = logs.get(map) ?? logs.set(map, []).get(map)!;
  if (log.push({ revision: ++latest, region }) <= MOST_CHANGES) return;
  const older = log.splice(0, MOST_CHANGES / 2);
  log.unshift({ ...older.at(-1)!, region: older.map(({ region }) => region).reduce(union) });
}

/** Regions that cover all changes after this revision. */
export function changesSince(map: HeightMap, revision: number): Region[] {
  if (revisionOf(map) <= revision) return [];
  const log = logs.get(map)!;
  const regions: Region[] = [];
  for (const { region } of log.slice(log.findLastIndex((change) => change.revision <= revision) + 1)) {
    const recent = regions.slice(-MERGE_REACH);
    const near = recent.find((other) => area(union(other, region)) <= area(other) + area(region));
    if (near) regions[regions.lastIndexOf(near)] = union(near, region);
    else regions.push(region);
  }
  const total = regions.reduce((sum, region) => sum + area(region), 0);
  const around = regions.reduce(union);
  return total < area(around) ? regions : [around];
}

/** A region's values, row after row. */
export function copyRegion({ width, height, data }: HeightMap, region: Region): Float32Array<ArrayBuffer> {
  const channels = data.length / (width * height);
  const length = channels * region.width;
  const values = new Float32Array(length * region.height);
  for (let row = 0; row < region.height; row++) {
    const first = channels * ((region.y + row) * width + region.x);
    values.set(data.subarray(first, first + length), length * row);
  }
  return values;
}

/** The reverse of `copyRegion`. */
export function pasteRegion({ width, data }: HeightMap, region: Region, values: Float32Array): void {
  const length = values.length / region.height;
  for (let row = 0; row < region.height; row++) {
    const first = (length / region.width) * ((region.y + row) * width + region.x);
    data.set(values.subarray(length * row, length * (row + 1)), first);
  }
}
