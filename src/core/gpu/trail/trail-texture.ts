import { heightRange } from '../../heightfield/range.ts';
import type { ColorMap } from '../../types.ts';
import { createStorage, writeBuffer } from '../buffers.ts';
import { BUFFER, TEXTURE } from '../flags.ts';
import { checkMapFits, leaseHeightTexture } from '../height-texture.ts';
import { Kernel } from '../kernel.ts';
import type { Lease } from '../shared.ts';
import { StructLayout } from '../struct-layout.ts';
import advanceSource from './advance.wgsl';
import { structs as marksStructs } from './marks.wgsl';
import printSource, { structs as printStructs } from './print.wgsl';

/** World X and Z. */
export type Point = [number, number];

/** The path of a round object during one step. */
export interface Press {
  start: Point;
  end: Point;
  radius: number;
  pressure: number;
}

export const MAX_PRESSES = 256;
const PRESS_BYTES = 24;
const windowLayout = new StructLayout(marksStructs.Window);
const printLayout = new StructLayout(printStructs.Print);

/** Marks in a square window of the world, kept on the GPU and written out as a stamp's texture. */
export class TrailTexture {
  readonly texture: GPUTexture;
  private readonly buffers: Record<'window' | 'print' | 'presses' | 'marks', GPUBuffer>;
  private readonly advanceGroup: GPUBindGroup;
  private readonly pictures = new Map<ColorMap, { lease: Lease<GPUTexture>; group: GPUBindGroup }>();
  /** In texels. */
  private corner: Point = [0, 0];

  private constructor(
    private readonly device: GPUDevice,
    private readonly kernels: { advance: Kernel; print: Kernel },
    private readonly side: number,
    private readonly texelSize: number,
  ) {
    const usage = TEXTURE.sampled | TEXTURE.storage;
    this.texture = device.createTexture({ label: 'trail', size: [side, side], format: 'rgba16float', usage });
    this.buffers = {
      window: createStorage(device, 'trail window', windowLayout.byteLength, BUFFER.uniform),
      print: createStorage(device, 'trail print', printLayout.byteLength, BUFFER.uniform),
      presses: createStorage(device, 'trail presses', MAX_PRESSES * PRESS_BYTES),
      marks: createStorage(device, 'trail marks', 8 * side * side),
    };
    this.advanceGroup = kernels.advance.bind({ ...this.buffers, stamp: this.texture.createView() });
  }

  /** `side` is a power of two, in texels, and `size` in world units. */
  static async create(device: GPUDevice, side: number, size: number): Promise<TrailTexture> {
    const [advance, print] = await Promise.all([
      Kernel.compile(device, 'trail', advanceSource),
      Kernel.compile(device, 'print', printSource),
    ]);
    return new TrailTexture(device, { advance, print }, side, size / side);
  }

  get rectangle(): { min: Point; max: Point } {
    const at = (offset: number): Point =>
      this.corner.map((texel) => (texel + offset) * this.texelSize) as Point;
    return { min: at(0), max: at(this.side) };
  }

  isCenteredOn(center: Point): boolean {
    return this.cornerFor(center).every((texel, axis) => texel === this.corner[axis]);
  }

  /** Moves the window by whole texels, takes `refill` off every mark, and adds the presses. */
  advance(center: Point, presses: Press[], refill: number): void {
    const [cornerBefore, corner] = [this.corner, (this.corner = this.cornerFor(center))];
    const { side, buffers, device } = this;
    const numbers = presses.flatMap(({ start, end, radius, pressure }) => [
      ...this.inWindow(start),
      ...this.inWindow(end),
      radius / this.texelSize,
      pressure,
    ]);
    writeBuffer(device, buffers.presses, Float32Array.from(numbers));
    const values = { corner, cornerBefore, side, pressCount: presses.length, refill };
    device.queue.writeBuffer(buffers.window, 0, windowLayout.write(values));
    this.submit(this.kernels.advance, this.advanceGroup, side * side);
  }

  /** Shows after the next `advance`. The picture's rows run along `heading`, which turns from +Z towards +X. */
  print(picture: ColorMap, at: Point, length: number, heading: number): void {
    const rows = length / this.texelSize;
    const columns = (rows * picture.width) / picture.height;
    const reach = Math.hypot(rows, columns) / 2;
    const center = this.inWindow(at);
    const [sine, cosine] = [Math.sin(heading), Math.cos(heading)];
    const values = {
      center,
      alongU: [cosine / columns, -sine / columns],
      alongV: [sine / rows, cosine / rows],
      first: center.map((texel) => Math.min(Math.max(Math.floor(texel - reach), 0), this.side)),
      side: Math.min(Math.ceil(2 * reach) + 1, this.side),
    };
    this.device.queue.writeBuffer(this.buffers.print, 0, printLayout.write(values));
    this.submit(this.kernels.print, this.bindPicture(picture), values.side ** 2);
  }

  dispose(): void {
    for (const resource of [this.texture, ...Object.values(this.buffers)]) resource.destroy();
    for (const { lease } of this.pictures.values()) lease.release();
    this.pictures.clear();
  }

  private cornerFor(center: Point): Point {
    return center.map((value) => Math.round(value / this.texelSize) - this.side / 2) as Point;
  }

  private inWindow(point: Point): number[] {
    return point.map((value, axis) => value / this.texelSize - this.corner[axis]);
  }

  private bindPicture(picture: ColorMap): GPUBindGroup {
    if (!this.pictures.has(picture)) {
      heightRange(picture, 'picture', 4);
      checkMapFits(this.device, picture, 'picture');
      const lease = leaseHeightTexture(this.device, picture);
      const resources = { picture: lease.resource.createView(), pictureSampler: this.device.createSampler() };
      this.pictures.set(picture, {
        lease,
        group: this.kernels.print.bind({ ...this.buffers, ...resources }),
      });
    }
    return this.pictures.get(picture)!.group;
  }

  private submit(kernel: Kernel, bindGroup: GPUBindGroup, threads: number): void {
    const encoder = this.device.createCommandEncoder({ label: 'trail' });
    const pass = encoder.beginComputePass();
    kernel.dispatch(pass, bindGroup, threads);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }
}
