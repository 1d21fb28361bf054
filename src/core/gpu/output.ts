/** The buffers that hold the generated mesh, and how to read them back. */
import type { PreparedMesh } from '../mesh/prepare.ts';
import type { Output, Result, Stats } from '../types.ts';
import { TRIANGLE_BYTES, type Size } from './capacity.ts';
import { BUFFER } from './flags.ts';
import type { Readback } from './readback.ts';
import { extrasLayout, unpackExtras, unpackVertices, vertexLayout } from './vertex-layout.ts';

export function createOutputBuffers(
  { extras: { keys, custom } }: PreparedMesh,
  capacity: Size,
  create: (name: string, bytes: number, usage: number) => GPUBuffer,
): Omit<Output, 'indirectBuffer' | 'groupBuffer' | 'groupCount' | 'version'> {
  const layout = extrasLayout(keys);
  const extras = create('extras', capacity.vertices * (layout?.arrayStride ?? 0), BUFFER.vertex);
  const customBuffer = create('custom', capacity.vertices * 4 * custom.size, BUFFER.vertex);
  return {
    vertexBuffer: create('vertices', capacity.vertices * vertexLayout.arrayStride, BUFFER.vertex),
    indexBuffer: create('indices', capacity.triangles * TRIANGLE_BYTES, BUFFER.index),
    layout: vertexLayout,
    extras: layout && { ...layout, buffer: extras },
    ...(custom.size > 0 && { customBuffer }),
    vertexCapacity: capacity.vertices,
    triangleCapacity: capacity.triangles,
  };
}

/** Where one mesh lies in an output. */
export interface OutputRange {
  stats: Stats;
  firstVertex: number;
  firstIndex: number;
}

/** Reads the output as it stands now, even where the range is not known yet. */
export async function readOutput(
  readback: Readback,
  { vertexBuffer, indexBuffer, extras, customBuffer }: Output,
  mesh: PreparedMesh,
  range: OutputRange | Promise<OutputRange>,
): Promise<Result> {
  const read = (buffer: GPUBuffer, bytesOf: (range: OutputRange) => [number, number]): Promise<ArrayBuffer> =>
    readback.readLarge(buffer, range instanceof Promise ? range.then(bytesOf) : bytesOf(range));
  const readVertices = (buffer: GPUBuffer, stride: number): Promise<ArrayBuffer> =>
    read(buffer, ({ firstVertex, stats }) => [stride * firstVertex, stride * stats.vertices]);
  const [vertices, indexBytes, extraBytes, custom] = await Promise.all([
    readVertices(vertexBuffer, vertexLayout.arrayStride),
    read(indexBuffer, ({ firstIndex, stats }) => [
      4 * firstIndex,
      8 * (stats.lines ?? 0) + TRIANGLE_BYTES * stats.triangles,
    ]),
    extras && readVertices(extras.buffer, extras.arrayStride),
    customBuffer && readVertices(customBuffer, 4 * mesh.extras.custom.size),
  ]);
  const { stats, firstVertex } = await range;
  const indices = new Uint32Array(indexBytes);
  return {
    ...unpackVertices(vertices),
    ...(extraBytes && unpackExtras(extraBytes, mesh.extras.keys)),
    ...(custom && { custom: new Float32Array(custom) }),
    ...(mesh.groupStarts && { groupSizes: stats.groupSizes }),
    indices: new Uint32Array(0),
    [stats.lines === undefined ? 'indices' : 'lines']:
      firstVertex > 0 ? indices.map((index) => index - firstVertex) : indices,
  };
}
