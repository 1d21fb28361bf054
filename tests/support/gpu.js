import { create } from 'webgpu';
import { tessellate, tessellateOnCpu } from '../../src/core/index.ts';

// Dawn crashes if this is collected while a device lives.
export const gpu = create([]);

/** Gives the file's tests a real device with default limits. Any validation error fails the test. */
export function useDevice(descriptor) {
  const context = { device: undefined };
  beforeAll(async () => {
    const adapter = await gpu.requestAdapter();
    if (!adapter)
      throw new Error('There is no WebGPU adapter. Run the tests with `npm test`, which provides one.');
    context.device = await adapter.requestDevice(descriptor);
  });
  beforeEach(() => context.device.pushErrorScope('validation'));
  afterEach(async () => {
    expect((await context.device.popErrorScope())?.message).toBeUndefined();
  });
  afterAll(() => context.device.destroy());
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
