import { createStorage, writeBuffer } from '../buffers.ts';
import { BUCKET_COUNT, BUFFER, WORKGROUP_SIZE } from '../flags.ts';
import { Kernel } from '../kernel.ts';
import { StructLayout } from '../struct-layout.ts';
import cull from './cull.wgsl';
import gather from './gather.wgsl';
import instances, { structs } from './instances.wgsl';
import scan from './scan.wgsl';

const layout = new StructLayout(structs.Instances);

export const compileInstancePasses = (device: GPUDevice): Promise<Kernel[]> =>
  Promise.all(
    Object.entries({ cull, scan, gather }).map(([name, source]) =>
      Kernel.compile(device, `${name} instances`, source, { lazy: true }, { instances }),
    ),
  );

export interface InstanceJob {
  count: number;
  /** Each instance's bucket, padded to a multiple of 4, and the size of each bucket. */
  buckets: Uint8Array;
  sizes: Uint32Array;
  /** The side planes of the view in the mesh's space, and a sphere around one instance in its own. */
  planes: number[];
  sphere: number[];
  /** The vertex buffers that step by instance. The first holds the matrices. */
  sources: { buffer: GPUBuffer; byteStride: number }[];
}

/** Culls instances, and copies their attributes into vertex buffers for each bucket, with those in view first. */
export class InstanceSorter {
  /** Two words for each bucket: the instances in view, and all of them. */
  readonly counts: GPUBuffer;
  private readonly buffers = new Map<string, GPUBuffer>();

  constructor(
    private readonly device: GPUDevice,
    private readonly kernels: Kernel[],
  ) {
    this.counts = this.atLeast('bucket counts', 8 * BUCKET_COUNT);
  }

  /**
   * Each bucket has buffers of its own, because an indirect draw can start at a later instance only with an optional
   * feature. They are replaced when they grow.
   */
  listOf(bucket: number, source: number): GPUBuffer {
    return this.buffers.get(`instances ${bucket}.${source}`)!;
  }

  encode(encoder: GPUCommandEncoder, { count, buckets, sizes, planes, sphere, sources }: InstanceJob): void {
    const [cull, scan, gather] = this.kernels;
    const shared = {
      instances: this.upload(
        'instances',
        new Uint8Array(layout.write({ planes, sphere, count })),
        BUFFER.uniform,
      ),
      buckets: this.upload('buckets', buckets),
      keys: this.atLeast('keys', 4 * count),
      blockCounts: this.atLeast('block counts', 8 * BUCKET_COUNT * Math.ceil(count / WORKGROUP_SIZE)),
      bucketCounts: this.counts,
      matrices: sources[0].buffer,
    };
    const pass = encoder.beginComputePass({ label: 'instances' });
    cull.dispatch(pass, cull.bind(shared), count);
    scan.dispatch(pass, scan.bind(shared), 1);
    const allSorted = sources.map(({ buffer, byteStride }, source) => {
      const stride = this.upload(`stride ${source}`, Uint32Array.of(byteStride / 4), BUFFER.uniform);
      const sorted = this.atLeast(`sorted ${source}`, byteStride * count);
      gather.dispatch(pass, gather.bind({ ...shared, stride, unsorted: buffer, sorted }), count);
      return sorted;
    });
    pass.end();

    sources.forEach(({ byteStride }, source) => {
      let start = 0;
      sizes.forEach((size, bucket) => {
        if (size === 0) return;
        const list = this.atLeast(`instances ${bucket}.${source}`, byteStride * size, BUFFER.vertex);
        encoder.copyBufferToBuffer(allSorted[source], byteStride * start, list, 0, byteStride * size);
        start += size;
      });
    });
  }

  get bytes(): number {
    return [...this.buffers.values()].reduce((sum, { size }) => sum + size, 0);
  }

  dispose(): void {
    for (const buffer of this.buffers.values()) buffer.destroy();
  }

  private atLeast(name: string, bytes: number, usage?: number): GPUBuffer {
    const old = this.buffers.get(name);
    if (old && old.size >= bytes) return old;
    old?.destroy();
    // A buffer that has grown once is likely to grow again.
    const size = old ? 16 * Math.ceil((1.25 * bytes) / 16) : bytes;
    return this.buffers.set(name, createStorage(this.device, name, size, usage)).get(name)!;
  }

  private upload(name: string, data: ArrayBufferView, usage?: number): GPUBuffer {
    const buffer = this.atLeast(name, data.byteLength, usage);
    writeBuffer(this.device, buffer, data);
    return buffer;
  }
}
