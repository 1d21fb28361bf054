/** The mips and error pyramids of a map on the GPU. They equal those that heightfield/ makes, but for rounding. */
import { planLevels, SPACING_COUNT, type LevelPlan } from '../../heightfield/error-pyramid.ts';
import type { Computed } from '../../heightfield/gpu-map.ts';
import type { Wraps } from '../../heightfield/wrap.ts';
import { createStorage } from '../buffers.ts';
import { TEXTURE } from '../flags.ts';
import type { Kernel, Resources } from '../kernel.ts';
import type { Lease } from '../shared.ts';
import { floatFormat, kernelFor } from './kernels.ts';

export interface Shape {
  width: number;
  height: number;
  channels: number;
}

/** A texture of floats, which exists for as long as it is leased. */
export class FloatTexture implements Computed {
  /** Changes with its contents. */
  version = 0;
  texture?: GPUTexture;
  private users = 0;

  constructor(
    readonly device: GPUDevice,
    readonly shape: Shape,
    protected readonly levels = 1,
  ) {}

  get bytes(): number {
    let texels = 0;
    for (let level = 0; level < this.levels; level++) texels += this.texelsOf(level);
    return 4 * this.shape.channels * texels;
  }

  lease(): Lease<GPUTexture> {
    if (this.users++ === 0) this.create();
    return { resource: this.texture!, release: () => void (--this.users === 0 && this.destroy()) };
  }

  viewOf(level: number): GPUTextureView {
    return this.texture!.createView({ baseMipLevel: level, mipLevelCount: 1 });
  }

  texelsOf(level: number): number {
    return Math.max(this.shape.width >> level, 1) * Math.max(this.shape.height >> level, 1);
  }

  protected create(): void {
    const { width, height, channels } = this.shape;
    this.texture = this.device.createTexture({
      label: 'texture map',
      size: [width, height],
      mipLevelCount: this.levels,
      format: floatFormat(channels),
      // As an attachment, it can be zeroed without a staging buffer of its own size.
      usage: TEXTURE.sampled | TEXTURE.storage | TEXTURE.copySource | TEXTURE.attachment,
    });
  }

  protected destroy(): void {
    this.texture!.destroy();
    this.texture = undefined;
  }
}

type Step = [kernel: Kernel, resources: Resources, threads: number];

/** Levels that follow from the heights. */
abstract class Pyramid extends FloatTexture {
  private heightsLease?: Lease<GPUTexture>;
  private dispatches: ((pass: GPUComputePassEncoder) => void)[] = [];

  constructor(
    protected readonly heights: FloatTexture,
    shape: Shape,
    levels: number,
  ) {
    super(heights.device, shape, levels);
  }

  /** Records the passes that bring it up to date, if it is in use and is not. */
  encode(encoder: GPUCommandEncoder): void {
    if (!this.texture || this.version === this.heights.version) return;
    this.version = this.heights.version;
    const pass = encoder.beginComputePass({ label: 'texture pyramid' });
    for (const dispatch of this.dispatches) dispatch(pass);
    pass.end();
  }

  protected abstract stepFor(level: number): Step;

  protected override create(): void {
    super.create();
    this.version = -1;
    this.heightsLease = this.heights.lease();
    this.dispatches = Array.from({ length: this.levels }, (_, level) => {
      const [kernel, resources, threads] = this.stepFor(level);
      const bindGroup = kernel.bind(resources);
      return (pass) => kernel.dispatch(pass, bindGroup, threads);
    });
    const encoder = this.device.createCommandEncoder({ label: 'texture pyramid' });
    this.encode(encoder);
    this.device.queue.submit([encoder.finish()]);
    // The heights' last change may still be in an encoder that is not submitted.
    this.version = -1;
  }

  protected override destroy(): void {
    super.destroy();
    this.heightsLease!.release();
  }
}

/** Levels 1 and up. */
export class Mips extends Pyramid {
  constructor(heights: FloatTexture) {
    const [width, height] = [heights.shape.width, heights.shape.height].map((side) => Math.max(side >> 1, 1));
    super(heights, { ...heights.shape, width, height }, 32 - Math.clz32(Math.max(width, height)));
  }

  protected stepFor(level: number): Step {
    const finer = level === 0 ? this.heights.viewOf(0) : this.viewOf(level - 1);
    const kernel = kernelFor(this.device, 'halve', this.shape.channels);
    return [kernel, { finer, coarser: this.viewOf(level) }, this.texelsOf(level)];
  }
}

/** The bytes of `Plan` in errors.wgsl. */
function planBytes({ side, first, last, measures }: LevelPlan): Uint32Array {
  const axes = measures.flatMap(({ entry, columns, rows }) => (entry < SPACING_COUNT ? [columns, rows] : []));
  let start = axes.length * side;
  const words = new Uint32Array(4 * axes.reduce((sum, { at }) => sum + at.length, start + 2));
  words.set([first, last]);
  const samples = words.subarray(4);
  axes.forEach(({ before, at, after, firsts, lasts }, index) => {
    for (let cell = 0; cell < side; cell++)
      samples.set([start + firsts[cell], start + lasts[cell]], 4 * (index * side + cell));
    for (let i = 0; i < at.length; i++) samples.set([before[i], at[i], after[i]], 4 * (start + i));
    start += at.length;
  });
  return words;
}

export class Errors extends Pyramid {
  private readonly plans: LevelPlan[];
  private readonly buffers: GPUBuffer[] = [];

  constructor(heights: FloatTexture, wraps: Wraps) {
    const plans = planLevels(heights.shape, wraps);
    super(heights, { width: 4 * plans[0].side, height: plans[0].side, channels: 4 }, plans.length);
    this.plans = plans;
  }

  protected stepFor(level: number): Step {
    const { device, heights, plans } = this;
    const resources = {
      heights: heights.viewOf(0),
      // The finest level reads none.
      finer: level === 0 ? heights.viewOf(0) : this.viewOf(level - 1),
      cells: this.viewOf(level),
      plan: (this.buffers[level] = createStorage(device, 'error plan', planBytes(plans[level]))),
    };
    return [kernelFor(device, 'errors', heights.shape.channels), resources, plans[level].side ** 2];
  }

  protected override destroy(): void {
    super.destroy();
    for (const buffer of this.buffers) buffer.destroy();
  }
}
