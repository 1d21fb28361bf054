import { isTexture } from '../settings.ts';
import type { HeightMap } from '../types.ts';
import { flatMap, leaseHeightTexture, levelsOf } from './height-texture.ts';
import type { Lease } from './shared.ts';

/** One texture binding of the passes. */
export class MapSlot {
  private map: HeightMap | GPUTexture = flatMap;
  private lease: Lease<GPUTexture>;

  constructor(private readonly device: GPUDevice) {
    this.lease = leaseHeightTexture(device, flatMap);
  }

  get bytes(): number {
    if (this.map === flatMap || isTexture(this.map)) return 0;
    return levelsOf(this.map).reduce((sum, { data }) => sum + 4 * data.length, 0);
  }

  /** Returns whether the texture changed. An uploaded map stays while it is off, so that switching back is free. */
  set(wanted?: HeightMap | GPUTexture): boolean {
    // The caller may destroy a texture of its own once it is off.
    const map = wanted ?? (isTexture(this.map) ? flatMap : this.map);
    if (map === this.map) return false;
    this.lease.release();
    this.lease = isTexture(map)
      ? { resource: map, release: () => undefined }
      : leaseHeightTexture(this.device, map);
    this.map = map;
    return true;
  }

  createView(): GPUTextureView {
    return this.lease.resource.createView();
  }

  dispose(): void {
    this.lease.release();
  }
}
