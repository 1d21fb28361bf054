import { globals } from 'webgpu';
import { tessellate, tessellateOnCpu } from '../../src/core/index.ts';

const { requestAdapter, sharedDevice } = globalThis;

/**
 * Gives the file's tests a real device with default limits, which is their own if there is a descriptor. Any
 * validation error fails the test.
 */
export function useDevice(descriptor) {
  const context = { device: undefined };
  beforeAll(async () => {
    context.device = await (descriptor ? (await requestAdapter()).requestDevice(descriptor) : sharedDevice());
  });
  beforeEach(() => context.device.pushErrorScope('validation'));
  afterEach(async () => {
    expect((await context.device.popErrorScope())?.message).toBeUndefined();
  });
  afterAll(() => descriptor && context.device.destroy());
  return context;
}

/** For `describe.each`: the same call on either processor. */
export const onBoth = (context) => [
  ['GPU', (...input) => tessellate(context.device, ...input)],
  ['CPU', async (...input) => tessellateOnCpu(...input)],
];

export function submit(device, tessellator, view) {
  const encoder = device.createCommandEncoder();
  tessellator.encode(encoder, view);
  device.queue.submit([encoder.finish()]);
  return tessellator.stats();
}

/** A texture with a map's values, which shaders can read and which can be copied to and from. */
export function textureOf(device, { width, height, data }, format) {
  format ??= data.length === width * height ? 'r32float' : 'rgba32float';
  const texture = device.createTexture({ size: [width, height], format, usage: 7 });
  device.queue.writeTexture({ texture }, data, { bytesPerRow: data.byteLength / height }, [width, height]);
  return texture;
}

/** The labels of the compute pipelines that are dispatched while `action` runs, without their `batch` in front. */
export async function passesDuring(action) {
  const { prototype } = globals.GPUComputePassEncoder;
  const { setPipeline } = prototype;
  const names = [];
  prototype.setPipeline = function (pipeline) {
    names.push(pipeline.label.replace('batch ', ''));
    return setPipeline.call(this, pipeline);
  };
  try {
    await action();
  } finally {
    prototype.setPipeline = setPipeline;
  }
  return names;
}
