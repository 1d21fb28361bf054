import { createStorage, writeBuffer } from '../../core/gpu/buffers.ts';
import { BUCKET_COUNT, BUFFER, DRAW_BYTES } from '../../core/gpu/flags.ts';
import { sameNumbers } from '../../core/settings/same-settings.ts';

export interface BufferLocation {
  buffer: GPUBuffer;
  offset: number;
}

export interface InstancedDraw {
  bucket: number;
  /** The arguments that draw the surface once. */
  single: BufferLocation;
  /** A number, or where the GPU has counted. */
  instances: number | BufferLocation;
  /** Changes with what either location holds. */
  versions: number[];
}

/** The arguments of an instanced draw for each bucket. Only the GPU knows the index range, so it is copied there. */
export class DrawArguments {
  readonly buffer: GPUBuffer;
  private composed: number[] = [];

  constructor(private readonly device: GPUDevice) {
    this.buffer = createStorage(device, 'instanced draws', DRAW_BYTES * BUCKET_COUNT, BUFFER.indirect);
  }

  /** Afterwards, a bucket's arguments are at `DRAW_BYTES * bucket`. */
  compose(draws: InstancedDraw[]): void {
    const inputs = draws.flatMap(({ bucket, single, instances, versions }) => [
      bucket,
      single.offset,
      typeof instances === 'number' ? instances : -1 - instances.offset,
      ...versions,
    ]);
    if (sameNumbers(inputs, this.composed)) return;
    this.composed = inputs;
    const words = new Uint32Array(this.buffer.size / 4);
    const encoder = this.device.createCommandEncoder({ label: 'instanced draws' });
    for (const { bucket, single, instances } of draws) {
      const at = DRAW_BYTES * bucket;
      // The index count, the instance count and the first index.
      for (const field of [0, 8])
        encoder.copyBufferToBuffer(single.buffer, single.offset + field, this.buffer, at + field, 4);
      if (typeof instances === 'number') words[at / 4 + 1] = instances;
      else encoder.copyBufferToBuffer(instances.buffer, instances.offset, this.buffer, at + 4, 4);
    }
    writeBuffer(this.device, this.buffer, words);
    this.device.queue.submit([encoder.finish()]);
  }

  dispose(): void {
    this.buffer.destroy();
  }
}
