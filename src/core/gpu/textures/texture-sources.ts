/** The `GPUTexture`s in the settings of one `Tessellator`. Nothing tells when they change, so each run reads them. */
import { channelsOf, withMaps } from '../../settings/maps.ts';
import { isTexture } from '../../settings/resolve.ts';
import type { Settings } from '../../types.ts';
import { shared, type Lease } from '../shared.ts';
import { checkTexture } from './check-texture.ts';
import { TextureMap } from './texture-map.ts';

class Source extends TextureMap {
  private lastEncoder?: WeakRef<GPUCommandEncoder>;

  constructor(
    device: GPUDevice,
    private readonly texture: GPUTexture,
    channels: number,
  ) {
    super(device, texture, channels, `The texture "${texture.label}"`);
  }

  /** Tessellators that record into one encoder share the work. */
  follow(encoder: GPUCommandEncoder): void {
    if (this.lastEncoder?.deref() !== encoder) this.copy(encoder, this.texture);
    this.lastEncoder = new WeakRef(encoder);
    this.encodePyramids(encoder);
  }
}

const leaseWith = (channels: number): ((device: GPUDevice, texture: GPUTexture) => Lease<Source>) =>
  shared((device, texture: GPUTexture) => new Source(device, texture, channels));
const [leaseHeights, leaseColors] = [leaseWith(1), leaseWith(4)];

export class TextureSources {
  private leases: Lease<Source>[] = [];

  constructor(private readonly device: GPUDevice) {}

  /** Calls `resolve` with a map in the place of each texture. If that throws, nothing changes. */
  take<Resolved>(settings: Settings, resolve: (settings: Settings) => Resolved): Resolved {
    let unused: Lease<Source>[] = [];
    try {
      const resolved = resolve(
        withMaps(settings, (map: GPUTexture, field, owner) => {
          // The passes read a stamp's texture as it is.
          if (typeof map !== 'object' || !isTexture(map) || field === 'stamp.map') return map;
          checkTexture(map, field);
          unused.push((channelsOf(field, owner) === 1 ? leaseHeights : leaseColors)(this.device, map));
          return unused.at(-1)!.resource;
        }),
      );
      [this.leases, unused] = [unused, this.leases];
      return resolved;
    } finally {
      for (const lease of unused) lease.release();
    }
  }

  encode(encoder: GPUCommandEncoder): void {
    for (const { resource } of this.leases) resource.follow(encoder);
  }

  /** Reads the ranges of the last submitted `encode`. It says whether settings may now resolve to another `wrap`. */
  async measure(): Promise<boolean> {
    const changes = this.leases.map(async ({ resource: map }) => {
      const { tiles } = map;
      if (map.measuredVersion < map.heights.version) await map.measure();
      map.tighten();
      return tiles !== map.tiles;
    });
    return (await Promise.all(changes)).includes(true);
  }

  /** Measures the textures as they are now. */
  async prepare(): Promise<boolean> {
    if (this.leases.length === 0) return false;
    const encoder = this.device.createCommandEncoder({ label: 'texture maps' });
    this.encode(encoder);
    this.device.queue.submit([encoder.finish()]);
    return this.measure();
  }

  dispose(): void {
    for (const lease of this.leases.splice(0)) lease.release();
  }
}
