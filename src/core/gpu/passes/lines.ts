import type { Output } from '../../types.ts';
import { bufferLimit, createStorage } from '../buffers.ts';
import { BUFFER } from '../flags.ts';
import { Kernel } from '../kernel.ts';
import source from './lines.wgsl';

const BYTES_PER_TRIANGLE = 24;

export const compileLines = (device: GPUDevice): Promise<Kernel> =>
  Kernel.compile(device, 'lines', source, { lazy: true });

/** The edges of an output's triangles, as a line list. Past the device's buffer limit, the last are left out. */
export class Lines {
  readonly indexBuffer: GPUBuffer;
  readonly groupBuffer: GPUBuffer;
  private readonly bindGroup: GPUBindGroup;
  private readonly capacity: number;

  constructor(
    device: GPUDevice,
    private readonly kernel: Kernel,
    output: Output,
  ) {
    this.capacity = Math.min(output.triangleCapacity, Math.floor(bufferLimit(device) / BYTES_PER_TRIANGLE));
    this.indexBuffer = createStorage(device, 'lines', BYTES_PER_TRIANGLE * this.capacity, BUFFER.index);
    this.groupBuffer = createStorage(device, 'line draws', output.groupBuffer.size, BUFFER.indirect);
    this.bindGroup = kernel.bind({
      totals: output.indirectBuffer,
      indices: output.indexBuffer,
      lines: this.indexBuffer,
      groupDraws: output.groupBuffer,
      lineDraws: this.groupBuffer,
    });
  }

  encode(encoder: GPUCommandEncoder): void {
    const pass = encoder.beginComputePass({ label: 'lines' });
    this.kernel.dispatch(pass, this.bindGroup, this.capacity);
    pass.end();
  }

  dispose(): void {
    this.indexBuffer.destroy();
    this.groupBuffer.destroy();
  }
}
