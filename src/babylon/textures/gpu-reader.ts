/** Reads a texture with WebGPU. The picture waits for no readback; bounds and picking follow through them. */
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { checkTexture } from '../../core/gpu/textures/check-texture.ts';
import { TextureMap } from '../../core/gpu/textures/texture-map.ts';
import { isTexture } from '../../core/settings/resolve.ts';
import type { HeightMap } from '../../core/types.ts';
import { resourceOf } from '../compat/textures.ts';
import type { AnyTexture, Host, Reader } from './reader.ts';

/** Picking needs a readback of every texel. These are how many a second may cost, for a live texture and for others. */
const LIVE_TEXELS_A_SECOND = 2 ** 20;
const TEXELS_A_SECOND = 2 ** 24;
/** For this long after a pick, a texture is read back as often as the GPU delivers it. */
const ASKED_MILLISECONDS = 2000;

export class GpuReader implements Reader {
  map?: TextureMap;
  private shape: unknown[] = [];
  private shapes = 0;
  private format?: GPUTextureFormat;
  private isNeededOnCpu = true;
  private isMeasuring = false;
  private isReading = false;
  private readAt = -Infinity;

  constructor(
    private readonly host: Host,
    private readonly channels: number,
    private readonly name: string,
  ) {}

  /** A new map, a new range and new knowledge of how it tiles each count. */
  get version(): number {
    const { map, shape } = this;
    if (map === shape[0] && map?.range === shape[1] && map?.tiles === shape[2]) return this.shapes;
    this.shape = [map, map?.range, map?.tiles];
    return ++this.shapes;
  }

  get isSettled(): boolean {
    const { map } = this;
    if (!map || !this.isNeededOnCpu) return true;
    return map.measuredVersion === map.heights.version && map.readVersion === map.heights.version;
  }

  read(texture: AnyTexture): boolean {
    const source = isTexture(texture)
      ? texture
      : resourceOf<GPUTexture>((texture as BaseTexture).getInternalTexture()!)!;
    const gpu = this.host.gpu!;
    checkTexture(source, this.name);
    const { width, height, format } = source;
    if (width !== this.map?.width || height !== this.map.height || format !== this.format) {
      this.map?.destroy();
      [this.map, this.format] = [new TextureMap(gpu.device, source, this.channels, this.name), format];
    }
    const { map } = this;
    // What Babylon has recorded for the texture must reach the GPU first.
    this.host.scene.getEngine().flushFramebuffer();
    gpu.submit((encoder) => {
      map.copy(encoder, source);
      map.encodePyramids(encoder);
    });
    map.widen();
    return true;
  }

  poll(isNeededOnCpu: boolean, isLive: boolean): void {
    this.isNeededOnCpu = isNeededOnCpu;
    const { map } = this;
    if (!isLive) map?.tighten();
    if (!map || this.isSettled) return;
    if (!this.isMeasuring && map.measuredVersion < map.heights.version) {
      this.isMeasuring = true;
      void this.reported(map.measure()).then(() => (this.isMeasuring = false));
    }
    const now = performance.now();
    const texels = map.width * map.height;
    const pause = 1000 * (isLive ? Math.max(texels / LIVE_TEXELS_A_SECOND, 1) : texels / TEXELS_A_SECOND);
    const isDue = now - this.readAt >= pause || now - map.askedAt < ASKED_MILLISECONDS;
    if (!isDue || this.isReading || map.readVersion === map.heights.version) return;
    [this.isReading, this.readAt] = [true, now];
    void this.reported(map.read()).then(() => (this.isReading = false));
  }

  dispose(): HeightMap | undefined {
    const { map } = this;
    this.map = undefined;
    map?.destroy();
    return map && map.readVersion >= 0 ? map.lastRead() : undefined;
  }

  /** A readback is aborted when the device is lost, which the engine reports. */
  private reported(work: Promise<void>): Promise<void> {
    return work.catch((error: Error) => {
      if (this.map && error.name !== 'AbortError')
        Logger.Error(`${this.name} cannot be read back: ${error.message}`);
    });
  }
}
