/** Each bucket's instances, in vertex buffers of their own, with every attribute that Babylon has for them. */
import { Buffer, VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { DataBuffer } from '@babylonjs/core/Buffers/dataBuffer.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { BUCKET_COUNT } from '../../core/gpu/flags.ts';
import type { InstanceJob, InstanceSorter } from '../../core/gpu/instances/instance-sorter.ts';
import type { BufferLocation } from '../../runtime/gpu/draw-arguments.ts';
import type { Streams } from '../compat/draw-call.ts';
import { wrapBuffer } from '../compat/engine.ts';
import type { InstanceStream } from '../compat/instancing.ts';

export interface InstanceList {
  bucket: number;
  size: number;
  streams: Streams;
  /** Where the GPU has counted the instances in view. All of them are counted in the word after it. */
  counts?: BufferLocation;
}

const byteStrideOf = ({ attributes }: InstanceStream): number => attributes[0][1].byteStride;

/** The same attributes, in another buffer. */
function moved(engine: AbstractEngine, { attributes }: InstanceStream, buffer: Buffer | DataBuffer): Streams {
  return Object.fromEntries(
    attributes.map(([kind, from]) => {
      const { byteStride: stride, byteOffset: offset, type, normalized } = from;
      const options = {
        stride,
        offset,
        type,
        normalized,
        size: from.getSize(),
        instanced: true,
        useBytes: true,
      };
      return [kind, new VertexBuffer(engine, buffer, kind, options)];
    }),
  );
}

/** Sorts on the CPU. Babylon has already been through its instances there, and WebGL has no compute passes. */
export class CpuLists {
  lists: InstanceList[] = [];
  /** What the lists were made from, for the owner to compare. */
  stamp = '';
  private readonly parts = new Map<string, { data: Float32Array; buffer: Buffer; streams: Streams }>();

  constructor(private readonly engine: AbstractEngine) {}

  /** An instance whose bucket is `BUCKET_COUNT` or more is left out. */
  sort(sources: InstanceStream[], count: number, buckets: ArrayLike<number>): void {
    const sizes = new Array<number>(BUCKET_COUNT).fill(0);
    for (let i = 0; i < count; i++) if (buckets[i] < BUCKET_COUNT) sizes[buckets[i]]++;
    this.lists = sizes.flatMap((size, bucket) => (size > 0 ? { bucket, size, streams: {} } : []));
    for (const source of sources) {
      const { data } = source;
      if (!data) continue;
      const stride = byteStrideOf(source) / 4;
      const parts = sizes.map((size, bucket) => (size > 0 ? this.partFor(source, bucket, size) : undefined));
      const next = sizes.map(() => 0);
      for (let i = 0; i < count; i++) {
        const into = parts[buckets[i]]?.data;
        if (into) for (let k = 0; k < stride; k++) into[next[buckets[i]]++] = data[stride * i + k];
      }
      for (const { bucket, size, streams } of this.lists) {
        parts[bucket]!.buffer.updateDirectly(parts[bucket]!.data.subarray(0, stride * size), 0, size);
        Object.assign(streams, parts[bucket]!.streams);
      }
    }
  }

  dispose(): void {
    for (const { buffer } of this.parts.values()) buffer.dispose();
  }

  private partFor(
    source: InstanceStream,
    bucket: number,
    size: number,
  ): { data: Float32Array; buffer: Buffer; streams: Streams } {
    const stride = byteStrideOf(source) / 4;
    const key = `${bucket} ${stride} ${source.attributes.map(([kind]) => kind)}`;
    const old = this.parts.get(key);
    if (old && old.data.length >= stride * size) return old;
    old?.buffer.dispose();
    const data = new Float32Array(stride * Math.ceil(1.5 * size));
    const buffer = new Buffer(this.engine, data, true, stride, false, true);
    return this.parts.set(key, { data, buffer, streams: moved(this.engine, source, buffer) }).get(key)!;
  }
}

/** Culls and sorts thin instances on the GPU, straight from Babylon's buffers. */
export class GpuLists {
  lists: InstanceList[] = [];
  private readonly wrapped = new WeakMap<GPUBuffer, { like: VertexBuffer; streams: Streams }>();

  constructor(
    private readonly engine: AbstractEngine,
    private readonly sorter: InstanceSorter,
  ) {}

  get bytes(): number {
    return this.sorter.bytes;
  }

  encode(encoder: GPUCommandEncoder, streams: InstanceStream[], job: Omit<InstanceJob, 'sources'>): void {
    const { sorter } = this;
    const sources = streams.map((stream) => ({
      buffer: stream.attributes[0][1].getBuffer()!.underlyingResource as GPUBuffer,
      byteStride: byteStrideOf(stream),
    }));
    sorter.encode(encoder, { ...job, sources });
    this.lists = [...job.sizes].flatMap((size, bucket) => {
      if (size === 0) return [];
      const parts = streams.map((stream, source) => this.wrap(stream, sorter.listOf(bucket, source)));
      return {
        bucket,
        size,
        streams: Object.assign({}, ...parts),
        counts: { buffer: sorter.counts, offset: 8 * bucket },
      };
    });
  }

  dispose(): void {
    this.sorter.dispose();
  }

  private wrap(stream: InstanceStream, buffer: GPUBuffer): Streams {
    const [, like] = stream.attributes[0];
    if (this.wrapped.get(buffer)?.like !== like)
      this.wrapped.set(buffer, { like, streams: moved(this.engine, stream, wrapBuffer(buffer)) });
    return this.wrapped.get(buffer)!.streams;
  }
}
