import { BUFFER, MAP_READ } from './flags.ts';

/** The first `bytes` of a buffer. */
export interface Region {
  buffer: GPUBuffer;
  bytes: number;
}

/** Copies buffers to the CPU, as they stand after all work submitted so far. */
export class Readback {
  private readonly idle: GPUBuffer[] = [];
  private disposed = false;

  constructor(private readonly device: GPUDevice) {}

  /** For small reads in every frame: their staging buffers are kept for the next. */
  async readSmall(regions: Region[]): Promise<ArrayBuffer[]> {
    const size = regions.reduce((sum, { bytes }) => sum + bytes, 0);
    const staging = this.idle.pop() ?? this.createStaging(size);
    const encoder = this.device.createCommandEncoder({ label: 'readback' });
    let end = 0;
    const ranges = regions.map(({ buffer, bytes }) => {
      encoder.copyBufferToBuffer(buffer, 0, staging, end, bytes);
      return [end, (end += bytes)];
    });
    this.device.queue.submit([encoder.finish()]);
    await staging.mapAsync(MAP_READ);
    const mapped = staging.getMappedRange();
    const results = ranges.map(([from, to]) => mapped.slice(from, to));
    staging.unmap();
    if (this.disposed) staging.destroy();
    else this.idle.push(staging);
    return results;
  }

  /** Copies a whole buffer now, and keeps as many of its bytes as turn out to be in use. */
  async readLarge(buffer: GPUBuffer, usedBytes: Promise<number>): Promise<ArrayBuffer> {
    const staging = this.createStaging(buffer.size);
    const encoder = this.device.createCommandEncoder({ label: 'readback' });
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
    this.device.queue.submit([encoder.finish()]);
    try {
      const bytes = await usedBytes;
      await staging.mapAsync(MAP_READ, 0, bytes);
      return staging.getMappedRange(0, bytes).slice(0);
    } finally {
      staging.destroy();
    }
  }

  dispose(): void {
    this.disposed = true;
    for (const staging of this.idle.splice(0)) staging.destroy();
  }

  private createStaging(size: number): GPUBuffer {
    return this.device.createBuffer({ label: 'staging', size, usage: BUFFER.mapRead | BUFFER.copyTarget });
  }
}
