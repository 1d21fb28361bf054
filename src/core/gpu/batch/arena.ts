import { bufferLimit, createStorage, writeBuffer } from '../buffers.ts';

/** Parallel buffers of items, in which ranges come and go. They grow as needed, and keep their contents. */
export class Arena {
  /** By their names in WGSL. */
  readonly buffers: Record<string, GPUBuffer> = {};
  /** No item from here on is in use. */
  end = 0;
  private capacity = 0;
  /** In order, and apart from each other and from the end. */
  private readonly gaps: { start: number; count: number }[] = [];

  constructor(
    private readonly device: GPUDevice,
    private readonly itemBytes: Record<string, number>,
    private readonly usage = 0,
  ) {
    this.resize(1);
  }

  /** The most items that the device allows. */
  get limit(): number {
    return Math.floor(bufferLimit(this.device) / Math.max(...Object.values(this.itemBytes)));
  }

  allocate(count: number): number {
    if (count === 0) return 0;
    const gap = this.gaps.find((gap) => gap.count >= count);
    if (gap) {
      gap.count -= count;
      if (gap.count === 0) this.gaps.splice(this.gaps.indexOf(gap), 1);
      return (gap.start += count) - count;
    }
    if (this.end + count > this.capacity)
      this.resize(Math.min(Math.max(this.end + count, Math.ceil(1.5 * this.capacity)), this.limit));
    return (this.end += count) - count;
  }

  release(start: number, count: number): void {
    if (count === 0) return;
    const { gaps } = this;
    let at = gaps.findLastIndex((gap) => gap.start < start) + 1;
    if (gaps[at]?.start === start + count) count += gaps.splice(at, 1)[0].count;
    if (at > 0 && gaps[at - 1].start + gaps[at - 1].count === start) {
      const [before] = gaps.splice(--at, 1);
      [start, count] = [before.start, before.count + count];
    }
    if (start + count === this.end) this.end = start;
    else gaps.splice(at, 0, { start, count });
  }

  write(name: string, start: number, data: ArrayBufferView): void {
    writeBuffer(this.device, this.buffers[name], data, start * this.itemBytes[name]);
  }

  dispose(): void {
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
  }

  private resize(capacity: number): void {
    const { device, buffers } = this;
    const old = { ...buffers };
    const encoder = device.createCommandEncoder({ label: 'arena' });
    for (const [name, bytes] of Object.entries(this.itemBytes)) {
      buffers[name] = createStorage(device, name, bytes * capacity, this.usage);
      if (bytes * this.end > 0) encoder.copyBufferToBuffer(old[name], 0, buffers[name], 0, bytes * this.end);
    }
    device.queue.submit([encoder.finish()]);
    for (const buffer of Object.values(old)) buffer.destroy();
    this.capacity = capacity;
  }
}
