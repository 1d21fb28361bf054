import { isTexture } from '../settings/resolve.ts';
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

  /** An uploaded map stays while it is off, so that switching back is free. The caller's own may be destroyed. */
  differsFrom(wanted?: HeightMap | GPUTexture): boolean {
    return wanted ? wanted !== this.map : isTexture(this.map);
  }

  set(map: HeightMap | GPUTexture = flatMap): void {
    this.lease.release();
    this.lease = isTexture(map)
      ? { resource: map, release: () => undefined }
      : leaseHeightTexture(this.device, map);
    this.map = map;
  }

  createView(): GPUTextureView {
    return this.lease.resource.createView();
  }

  dispose(): void {
    this.lease.release();
  }
}
