import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { createStorage } from '../core/gpu/buffers.ts';
import { BUFFER, TEXTURE } from '../core/gpu/flags.ts';
import { Readback } from '../core/gpu/readback.ts';
import type { Output, Stats } from '../core/types.ts';
import code from './draw.wgsl';
import type { Step, Stopwatch } from './stopwatch.ts';

export interface DrawTimes {
  tessellated: number;
  /** The same vertices and triangles, in the order that meshoptimizer finds best for the GPU's caches. */
  optimized: number;
}

type Buffers = Pick<Output, 'vertexBuffer' | 'indexBuffer'>;

const SIDE = 1024;

async function optimizedCopy(device: GPUDevice, output: Output, stats: Stats): Promise<Buffers> {
  const readback = new Readback(device);
  const read = async (buffer: GPUBuffer, bytes: number): Promise<Uint32Array> =>
    new Uint32Array(await readback.readLarge(buffer, [0, bytes]));
  const words = output.layout.arrayStride / 4;
  const vertices = await read(output.vertexBuffer, 4 * words * stats.vertices);
  const indices = await read(output.indexBuffer, 12 * stats.triangles);

  await MeshoptEncoder.ready;
  const [places, count] = MeshoptEncoder.reorderMesh(indices, true, false);
  const moved = new Uint32Array(words * count);
  places.forEach((place, vertex) => {
    if (place < count) moved.set(vertices.subarray(words * vertex, words * (vertex + 1)), words * place);
  });
  return {
    vertexBuffer: createStorage(device, 'static vertices', moved, BUFFER.vertex),
    indexBuffer: createStorage(device, 'static indices', indices, BUFFER.index),
  };
}

function createPipeline(device: GPUDevice, { layout }: Output): Promise<GPURenderPipeline> {
  const module = device.createShaderModule({ label: 'draw', code });
  const { position, normal, uv } = layout.attributes;
  const attributes = [position, normal, uv].map((attribute, shaderLocation) => ({
    ...attribute,
    shaderLocation,
  }));
  return device.createRenderPipelineAsync({
    layout: 'auto',
    vertex: { module, buffers: [{ arrayStride: layout.arrayStride, attributes }] },
    fragment: { module, targets: [{ format: 'rgba8unorm' }] },
    primitive: { cullMode: 'back' },
    depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
  });
}

export async function timeDrawing(stopwatch: Stopwatch, output: Output, stats: Stats): Promise<DrawTimes> {
  const { device } = stopwatch;
  const pipeline = await createPipeline(device, output);
  const copy = await optimizedCopy(device, output, stats);
  const [color, depth] = (['rgba8unorm', 'depth32float'] as const).map((format) =>
    device.createTexture({ size: [SIDE, SIDE], format, usage: TEXTURE.attachment }),
  );
  const step =
    (buffers: Buffers, draw: (pass: GPURenderPassEncoder) => void): Step =>
    (encoder, timestampWrites, repeats) => {
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: color.createView(), loadOp: 'clear', storeOp: 'store' }],
        depthStencilAttachment: {
          view: depth.createView(),
          depthClearValue: 1,
          depthLoadOp: 'clear',
          depthStoreOp: 'store',
        },
        timestampWrites,
      });
      pass.setPipeline(pipeline);
      pass.setVertexBuffer(0, buffers.vertexBuffer);
      pass.setIndexBuffer(buffers.indexBuffer, 'uint32');
      for (let i = 0; i < repeats; i++) draw(pass);
      pass.end();
    };

  const [tessellated, optimized] = await stopwatch.time([
    step(output, (pass) => pass.drawIndexedIndirect(output.indirectBuffer, 0)),
    step(copy, (pass) => pass.drawIndexed(3 * stats.triangles)),
  ]);
  for (const resource of [color, depth, copy.vertexBuffer, copy.indexBuffer]) resource.destroy();
  return { tessellated, optimized };
}
