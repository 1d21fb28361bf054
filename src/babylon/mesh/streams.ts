/** A generated surface's buffers, in the form that Babylon binds. */
import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { DataBuffer } from '@babylonjs/core/Buffers/dataBuffer.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { CpuRun } from '../../core/cpu/report.ts';
import type { Output, Result } from '../../core/types.ts';
import type { Streams } from '../compat/draw-call.ts';
import { releaseBuffer, wrapBuffer } from '../compat/engine.ts';
import type { CustomAttribute } from './source-data.ts';

const gpuTypes = {
  position: { size: 3, type: VertexBuffer.FLOAT },
  normal: { size: 4, type: VertexBuffer.SHORT, normalized: true },
  uv: { size: 2, type: VertexBuffer.FLOAT },
  detail: { size: 2, type: VertexBuffer.UNSIGNED_SHORT, normalized: true },
  color: { size: 4, type: VertexBuffer.UNSIGNED_SHORT, normalized: true },
  tangent: { size: 4, type: VertexBuffer.SHORT, normalized: true },
  uv2: { size: 2, type: VertexBuffer.FLOAT },
};

const customStride = (attributes: CustomAttribute[]): number =>
  attributes.reduce((sum, { size }) => sum + size, 0);

const wrapped = new WeakMap<Output, Streams>();

/** The members of a batch share one output, and so its streams, unless they name their custom attributes. */
export function gpuStreams(engine: AbstractEngine, output: Output, attributes: CustomAttribute[]): Streams {
  const streams: Streams = wrapped.get(output) ?? {};
  if (!wrapped.has(output)) {
    wrapped.set(output, streams);
    for (const { buffer, arrayStride, attributes } of [
      { ...output.layout, buffer: output.vertexBuffer },
      output.extras ?? [],
    ].flat()) {
      for (const [kind, { offset }] of Object.entries(attributes)) {
        const options = {
          ...gpuTypes[kind as keyof typeof gpuTypes],
          offset,
          stride: arrayStride,
          useBytes: true,
        };
        streams[kind] = new VertexBuffer(engine, wrapBuffer(buffer), kind, options);
      }
    }
  }
  if (attributes.length === 0) return streams;
  const stride = customStride(attributes);
  const custom = Object.fromEntries(
    attributes.map(({ kind, size, offset }) => [
      kind,
      new VertexBuffer(engine, wrapBuffer(output.customBuffer!), kind, {
        size,
        offset,
        stride,
        type: VertexBuffer.FLOAT,
      }),
    ]),
  );
  // Joints beyond the first four have no weight, so any will do.
  return { ...streams, matricesIndicesExtra: custom.matricesIndices, ...custom };
}

/** A result's vertex arrays, by Babylon's kinds. */
export function arraysOf(
  result: Result,
  attributes: CustomAttribute[],
): Map<string, { values: Float32Array; size: number }> {
  const { positions, normals, uvs, colors, tangents, uvs2, custom } = result;
  const [count, stride] = [positions.length / 3, customStride(attributes)];
  const named = Object.entries({
    position: positions,
    normal: normals,
    uv: uvs,
    color: colors,
    tangent: tangents,
    uv2: uvs2,
  });
  const apart = attributes
    .filter(({ kind }) => custom && !kind.startsWith('matrices'))
    .map(
      ({ kind, size, offset }) =>
        [
          kind,
          new Float32Array(size * count).map(
            (_, i) => custom![stride * Math.floor(i / size) + offset + (i % size)],
          ),
        ] as const,
    );
  return new Map(
    [...named, ...apart].flatMap(([kind, values]) =>
      values ? [[kind, { values, size: values.length / count }]] : [],
    ),
  );
}

const runArrays = (run: CpuRun, attributes: CustomAttribute[]): ReturnType<typeof arraysOf> =>
  arraysOf(run.result, attributes).set('detail', { values: run.details, size: 2 });
const indexBufferOf = (engine: AbstractEngine, { result }: CpuRun): DataBuffer =>
  engine.createIndexBuffer(result.lines ?? result.indices);

/** The first `Upload` of a run takes these. The browser frees those that none takes. */
const uploadedAhead = new WeakMap<CpuRun, Pick<Upload, 'streams' | 'indices'>>();

/** Below this, one upload takes no more than about a frame. */
const LEAST_TRIANGLES_AHEAD = 250_000;

/** Uploads a large run with a step for each array, so that the frame that first draws it is not held up. */
export function* uploadAhead(engine: AbstractEngine, run: CpuRun): Generator<void> {
  if (run.stats.triangles < LEAST_TRIANGLES_AHEAD) return;
  const streams: Streams = {};
  for (const [kind, { values, size }] of runArrays(run, [])) {
    yield;
    if (engine.isDisposed) return;
    streams[kind] = new VertexBuffer(engine, values, kind, { size, stride: size });
  }
  yield;
  if (!engine.isDisposed) uploadedAhead.set(run, { streams, indices: indexBufferOf(engine, run) });
}

/** A surface from the CPU, on its way to WebGL. */
export class Upload {
  readonly streams: Streams;
  readonly indices: DataBuffer;
  private lines?: DataBuffer;

  constructor(
    private readonly engine: AbstractEngine,
    readonly run: CpuRun,
    attributes: CustomAttribute[],
  ) {
    const ahead = uploadedAhead.get(run);
    uploadedAhead.delete(run);
    this.streams = ahead?.streams ?? {};
    for (const [kind, { values, size }] of runArrays(run, attributes))
      this.streams[kind] ??= new VertexBuffer(engine, values, kind, { size, stride: size });
    this.indices = ahead?.indices ?? indexBufferOf(engine, run);
  }

  /** The edges of the triangles, six indices for each. */
  get lineIndices(): DataBuffer {
    const { indices } = this.run.result;
    const cornerOf = (i: number): number => indices[3 * Math.floor(i / 6) + ((((i % 6) + 1) >> 1) % 3)];
    return (this.lines ??= this.engine.createIndexBuffer(
      new Uint32Array(2 * indices.length).map((_, i) => cornerOf(i)),
    ));
  }

  dispose(): void {
    for (const stream of Object.values(this.streams)) stream.dispose();
    for (const buffer of [this.indices, this.lines]) if (buffer) releaseBuffer(this.engine, buffer);
  }
}
