import { refuse } from '../checks.ts';
import { changesSince, copyRegion, latestRevision, wholeOf } from '../heightfield/changes.ts';
import type { Computed } from '../heightfield/gpu-map.ts';
import type { Pyramid } from '../heightfield/mips.ts';
import { isTexture } from '../settings/resolve.ts';
import type { HeightMap, Region } from '../types.ts';
import { TEXTURE } from './flags.ts';
import { shared, type Lease } from './shared.ts';

// Each upload passes through a staging buffer, which must stay within the device's `maxBufferSize`.
const UPLOAD_BYTES = 2 ** 25;

/** Bound where there is no map. */
export const flatMap: HeightMap = { width: 1, height: 1, data: new Float32Array(1) };

export function checkMapFits(
  device: GPUDevice,
  { width, height }: Pick<HeightMap, 'width' | 'height'>,
  field = 'displacement.map',
): void {
  const limit = device.limits.maxTextureDimension2D;
  if (Math.max(width, height) <= limit) return;
  refuse(field, `is ${width} by ${height}`, `Scale it down to this device's ${limit} a side`);
}

export const levelsOf = (map: HeightMap | Pyramid): HeightMap[] => [
  map,
  ...('coarser' in map ? map.coarser : []),
];

function writeRegion(
  device: GPUDevice,
  texture: GPUTexture,
  mipLevel: number,
  map: HeightMap,
  region: Region,
): void {
  const { x, width } = region;
  const floats = map.data instanceof Float32Array ? map.data : Float32Array.from(map.data);
  const rowLength = (floats.length / (map.width * map.height)) * width;
  const band = Math.max(Math.floor(UPLOAD_BYTES / (4 * rowLength)), 1);
  for (let y = region.y; y < region.y + region.height; y += band) {
    const height = Math.min(band, region.y + region.height - y);
    const part =
      width === map.width
        ? (floats.subarray(rowLength * y, rowLength * (y + height)) as Float32Array<ArrayBuffer>)
        : copyRegion(map, { x, y, width, height });
    device.queue.writeTexture({ texture, mipLevel, origin: [x, y] }, part, { bytesPerRow: 4 * rowLength }, [
      width,
      height,
    ]);
  }
}

/** The revision that each texture holds. */
const uploaded = new WeakMap<GPUTexture, number>();

/** A map of one channel, or of four, as 32-bit floats. */
export const leaseHeightTexture = shared((device, map: HeightMap) => {
  const channels = map.data.length / (map.width * map.height);
  const levels = levelsOf(map);
  // Dawn zeroes a texture before a partial upload. Unless it can render to it, it does so from one buffer of that size.
  const isLarge = 4 * map.data.length > device.limits.maxBufferSize / 2;
  const texture = device.createTexture({
    label: 'map',
    size: [map.width, map.height],
    mipLevelCount: levels.length,
    format: channels === 1 ? 'r32float' : 'rgba32float',
    usage: TEXTURE.sampled | TEXTURE.copyTarget | (isLarge ? TEXTURE.attachment : 0),
  });
  levels.forEach((level, mipLevel) => writeRegion(device, texture, mipLevel, level, wholeOf(level)));
  uploaded.set(texture, latestRevision());
  return texture;
});

/** Brings a map's texture up to date. Of all who share the texture, only the first to ask uploads anything. */
function uploadChanges(device: GPUDevice, texture: GPUTexture, map: HeightMap | Pyramid): void {
  const seen = uploaded.get(texture)!;
  if (seen === latestRevision()) return;
  if ('catchUp' in map) map.catchUp();
  levelsOf(map).forEach((level, mipLevel) => {
    for (const region of changesSince(level, seen)) writeRegion(device, texture, mipLevel, level, region);
  });
  uploaded.set(texture, latestRevision());
}

export type Bindable = HeightMap | GPUTexture | Computed;

/** One texture binding of the passes. */
export class MapSlot {
  map: Bindable = flatMap;
  private lease: Lease<GPUTexture>;

  constructor(private readonly device: GPUDevice) {
    this.lease = leaseHeightTexture(device, flatMap);
  }

  get bytes(): number {
    if (this.map === flatMap || isTexture(this.map)) return 0;
    if ('lease' in this.map) return this.map.bytes;
    return levelsOf(this.map).reduce((sum, { data }) => sum + 4 * data.length, 0);
  }

  /** An uploaded map stays while it is off, so that switching back is free. The caller's own may be destroyed. */
  differsFrom(wanted?: Bindable): boolean {
    return wanted ? wanted !== this.map : isTexture(this.map);
  }

  set(map: Bindable = flatMap): void {
    this.lease.release();
    this.lease = isTexture(map)
      ? { resource: map, release: () => undefined }
      : 'lease' in map
        ? map.lease()
        : leaseHeightTexture(this.device, map);
    this.map = map;
  }

  uploadChanges(): void {
    if ('data' in this.map) uploadChanges(this.device, this.lease.resource, this.map);
  }

  createView(): GPUTextureView {
    return this.lease.resource.createView();
  }

  dispose(): void {
    this.lease.release();
  }
}
