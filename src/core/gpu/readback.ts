import { BUFFER, MAP_READ } from './flags.ts';

/** The first `bytes` of a buffer. */
export interface Region {
  buffer: GPUBuffer;
  bytes: number;
}

type ByteRange = [start: number, length: number];

/** Copies buffers to the CPU, as they stand after all work submitted so far. */
export class Readback {
  private readonly idle: GPUBuffer[] = [];
  private disposed = false;

  constructor(private readonly device: GPUDevice) {}

  /** For small reads in every frame: their staging buffers are kept for the next. */
  async readSmall(regions: Region[]): Promise<ArrayBuffer[]> {
    const size = regions.reduce((sum, { bytes }) => sum + bytes, 0);
    while (this.idle.length > 0 && this.idle.at(-1)!.size < size) this.idle.pop()!.destroy();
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

  /** Copies a range of bytes now. While the range is not known, that takes a copy of the whole buffer. */
  async readLarge(buffer: GPUBuffer, range: ByteRange | Promise<ByteRange>): Promise<ArrayBuffer> {
    const [copiedFrom, copiedBytes] = range instanceof Promise ? [0, buffer.size] : range;
    if (copiedBytes === 0) return new ArrayBuffer(0);
    const staging = this.createStaging(copiedBytes);
    const encoder = this.device.createCommandEncoder({ label: 'readback' });
    encoder.copyBufferToBuffer(buffer, copiedFrom, staging, 0, copiedBytes);
    this.device.queue.submit([encoder.finish()]);
    try {
      const [start, bytes] = await range;
      await staging.mapAsync(MAP_READ, start - copiedFrom, bytes);
      return staging.getMappedRange(start - copiedFrom, bytes).slice(0);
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
