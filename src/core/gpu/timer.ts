import { BUFFER } from './flags.ts';

/** Times passes with timestamp queries. The device needs the `timestamp-query` feature. */
export class Timer {
  /** Holds the timestamps once `resolve` has run. */
  readonly buffer: GPUBuffer;
  private readonly querySet: GPUQuerySet;

  constructor(device: GPUDevice, spans: number) {
    const usage = BUFFER.queryResolve | BUFFER.copySource;
    this.querySet = device.createQuerySet({ label: 'timer', type: 'timestamp', count: 2 * spans });
    this.buffer = device.createBuffer({ label: 'timer', size: 16 * spans, usage });
  }

  span(index: number): GPUComputePassTimestampWrites {
    return {
      querySet: this.querySet,
      beginningOfPassWriteIndex: 2 * index,
      endOfPassWriteIndex: 2 * index + 1,
    };
  }

  resolve(encoder: GPUCommandEncoder): void {
    encoder.resolveQuerySet(this.querySet, 0, this.querySet.count, this.buffer, 0);
  }

  /** Each span's length, from the bytes of `buffer`. A GPU may reset its clock within one. */
  static milliseconds(bytes: ArrayBuffer): number[] {
    const times = new BigUint64Array(bytes);
    return Array.from(
      { length: times.length / 2 },
      (_, i) => Math.max(Number(times[2 * i + 1] - times[2 * i]), 0) / 1e6,
    );
  }

  dispose(): void {
    this.querySet.destroy();
    this.buffer.destroy();
  }
}
