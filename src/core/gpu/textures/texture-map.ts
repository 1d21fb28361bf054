/** A texture as a map: a copy of it in 32-bit floats, and all that follows from that, made on the GPU. */
import { warnOnce } from '../../checks.ts';
import type { GpuMap } from '../../heightfield/gpu-map.ts';
import type { HeightRange } from '../../heightfield/range.ts';
import { continuesAcross, type Wraps } from '../../heightfield/wrap.ts';
import type { HeightMap } from '../../types.ts';
import { createStorage } from '../buffers.ts';
import { BUFFER, MAP_READ } from '../flags.ts';
import { Readback } from '../readback.ts';
import type { Lease } from '../shared.ts';
import { divisorOf, kernelFor } from './kernels.ts';
import { Errors, FloatTexture, Mips } from './pyramids.ts';

/** A changing texture's range is widened by this share of its span on each side, so that it seldom has to grow. */
const HEADROOM = 0.5;
// Staging buffers must stay within the device's `maxBufferSize`.
const BAND_BYTES = 2 ** 25;

/** What a format can hold, if that is little. */
function limitsOf(format: GPUTextureFormat): HeightRange | undefined {
  if (format.includes('unorm') || format.startsWith('depth') || divisorOf(format) > 1)
    return { min: 0, max: 1 };
  return format.includes('snorm') ? { min: -1, max: 1 } : undefined;
}

/** Undoes `ordered` in copy.wgsl. */
const floatFrom = (key: number): number =>
  new Float32Array(Uint32Array.of(key >= 2 ** 31 ? key - 2 ** 31 : ~key).buffer)[0];

export class TextureMap implements GpuMap {
  readonly width: number;
  readonly height: number;
  readonly data = new Float32Array(0);
  readonly heights: FloatTexture;
  readonly mips: Mips;
  /** A new object whenever it changes, and so is `tiles`. */
  range: HeightRange;
  tiles = [false, false];
  /** The versions of `heights` that the range and `lastRead` are of. */
  measuredVersion = -1;
  readVersion = -1;
  /** When `lastRead` was last called, by `performance.now()`. */
  askedAt = -Infinity;

  private readonly limits?: HeightRange;
  private readonly pyramids: Record<string, Errors> = {};
  private readonly lease: Lease<GPUTexture>;
  private readonly readback: Readback;
  private readonly extremes: GPUBuffer;
  private readonly steps: GPUBuffer;
  private bound?: { source: GPUTexture; bindGroup: GPUBindGroup };
  private values: HeightMap;
  private measured?: HeightRange;
  private hasHeadroom = false;
  private knowsTiles = false;

  constructor(
    private readonly device: GPUDevice,
    { width, height, format }: GPUTexture,
    readonly channels: number,
    private readonly name: string,
  ) {
    [this.width, this.height] = [width, height];
    this.heights = new FloatTexture(device, { width, height, channels });
    this.lease = this.heights.lease();
    this.mips = new Mips(this.heights);
    this.limits = limitsOf(format);
    this.range = this.limits ?? { min: 0, max: 1 };
    this.values = { width: 1, height: 1, data: new Float32Array(channels) };
    this.readback = new Readback(device);
    this.extremes = createStorage(device, 'texture range', 12);
    this.steps = createStorage(device, 'texture borders', 24);
  }

  errors(wraps: Wraps): Errors {
    return (this.pyramids[wraps.join()] ??= new Errors(this.heights, wraps));
  }

  lastRead(): HeightMap {
    this.askedAt = performance.now();
    return this.values;
  }

  /** Records the copy of a texture that has the size and format of the first. */
  copy(encoder: GPUCommandEncoder, source: GPUTexture): void {
    const { device, heights, extremes, steps } = this;
    const kernel = kernelFor(device, 'copy', this.channels, source.format);
    if (this.bound?.source !== source) {
      const aspect = source.format.startsWith('depth') ? 'depth-only' : 'all';
      const resources = { source: source.createView({ aspect }), copy: heights.viewOf(0), extremes };
      this.bound = { source, bindGroup: kernel.bind(resources) };
    }
    encoder.clearBuffer(extremes);
    const pass = encoder.beginComputePass({ label: 'texture map' });
    kernel.dispatch(pass, this.bound.bindGroup, heights.texelsOf(0));
    if (!this.knowsTiles) {
      const borders = kernelFor(device, 'borders');
      borders.dispatch(pass, borders.bind({ heights: heights.viewOf(0), steps }), 6);
    }
    pass.end();
    heights.version++;
  }

  /** Records the mips and error pyramids that are in use, unless they are current. */
  encodePyramids(encoder: GPUCommandEncoder): void {
    for (const pyramid of [this.mips, ...Object.values(this.pyramids)]) pyramid.encode(encoder);
  }

  /** For a change whose range is not known yet. */
  widen(): void {
    if (this.hasHeadroom || !this.measured) return;
    const { min, max } = this.range;
    const headroom = HEADROOM * (max - min);
    this.setRange(this.limits ?? { min: min - headroom, max: max + headroom });
    this.hasHeadroom = true;
  }

  /** Makes the range exact, if the last `copy` has been measured. */
  tighten(): void {
    if (!this.hasHeadroom || this.measuredVersion !== this.heights.version) return;
    this.setRange(this.measured!);
    this.hasHeadroom = false;
  }

  /** Reads the range of the last submitted `copy` back: a few bytes, for which no frame waits. It only widens `range`. */
  async measure(): Promise<void> {
    const { version } = this.heights;
    const [extremes, steps] = await this.readback.readSmall([
      { buffer: this.extremes, bytes: 12 },
      { buffer: this.steps, bytes: 24 },
    ]);
    const [lowest, highest, hasWildValues] = new Uint32Array(extremes);
    // A later one has arrived already, or the copy was never submitted.
    if (version < this.measuredVersion || highest === 0) return;
    if (hasWildValues)
      warnOnce(`${this.name} holds values that are NaN or all but infinite. They count as 0.`);
    const [min, max] = [-floatFrom(lowest) + 0, floatFrom(highest) + 0];
    const isFirst = !this.measured;
    [this.measured, this.measuredVersion] = [{ min, max }, version];
    if (isFirst || min < this.range.min || max > this.range.max) {
      [this.range, this.hasHeadroom] = [this.measured, false];
      this.widen();
    }
    // A target that is not drawn yet says nothing of how it tiles.
    if (this.knowsTiles || min === max) return;
    this.knowsTiles = true;
    const sums = new Float32Array(steps);
    this.tiles = [this.width, this.height].map((size, axis) =>
      continuesAcross(size, sums[3 * axis], Math.max(sums[3 * axis + 1], sums[3 * axis + 2])),
    );
  }

  /** Reads every value back, for `lastRead`. */
  async read(): Promise<void> {
    const { device, width, height, channels } = this;
    const { version } = this.heights;
    const rowLength = channels * width;
    const bytesPerRow = 256 * Math.ceil(rowLength / 64);
    const band = Math.floor(BAND_BYTES / bytesPerRow);
    const encoder = device.createCommandEncoder({ label: 'readback' });
    const bands = Array.from({ length: Math.ceil(height / band) }, (_, index) => {
      const [top, rows] = [index * band, Math.min(band, height - index * band)];
      const usage = BUFFER.mapRead | BUFFER.copyTarget;
      const buffer = device.createBuffer({ label: 'staging', size: rows * bytesPerRow, usage });
      const from = { texture: this.lease.resource, origin: [0, top] };
      encoder.copyTextureToBuffer(from, { buffer, bytesPerRow }, [width, rows]);
      return { buffer, top, rows };
    });
    device.queue.submit([encoder.finish()]);
    try {
      await Promise.all(bands.map(({ buffer }) => buffer.mapAsync(MAP_READ)));
      const data = new Float32Array(rowLength * height);
      for (const { buffer, top, rows } of bands) {
        const bytes = buffer.getMappedRange();
        for (let row = 0; row < rows; row++)
          data.set(new Float32Array(bytes, row * bytesPerRow, rowLength), (top + row) * rowLength);
      }
      [this.values, this.readVersion] = [{ width, height, data }, version];
    } finally {
      for (const { buffer } of bands) buffer.destroy();
    }
  }

  /** The textures last for as long as any passes still have them bound. */
  destroy(): void {
    this.lease.release();
    this.readback.dispose();
    this.extremes.destroy();
    this.steps.destroy();
  }

  private setRange(range: HeightRange): void {
    if (range.min !== this.range.min || range.max !== this.range.max) this.range = range;
  }
}
