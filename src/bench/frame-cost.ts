import { Tessellator } from '../core/index.ts';
import { runToFullSize } from '../core/gpu/tessellate.ts';
import type { Settings } from '../core/types.ts';
import { lookAt, randomMap, torus } from './shapes.ts';
import { median } from './stopwatch.ts';

export interface FrameCost {
  encodeMilliseconds: number;
  /** Pipelines, buffers, bind groups and the like, over 100 frames with a moving camera. */
  steadyCreations: number;
  /** Shader modules and pipelines, over a switch to each mode. */
  switchCompilations: number;
}

const compilers = ['createShaderModule', 'createComputePipeline', 'createComputePipelineAsync'] as const;
const creators = [...compilers, 'createBuffer', 'createBindGroup', 'createTexture', 'createSampler'] as const;

const modes: Partial<Settings>[] = [
  { density: { mode: 'none' } },
  { density: { mode: 'fixed', factor: 5 }, displacement: { map: randomMap(64, 64), scale: 0.01 } },
  { density: { mode: 'distance', factor: 8, minDistance: 1, maxDistance: 5 }, cull: 'drop' },
  { density: { mode: 'local', factor: 8, center: [1, 0, 0], innerRadius: 0, outerRadius: 1 } },
  { density: { mode: 'adaptive', errorPixels: 2 }, maxFactor: 256 },
  { isolines: { detail: 2 }, maxFactor: undefined },
  { isolines: undefined },
  { density: { mode: 'edge', pixels: 30 }, smoothing: { method: 'pn', strength: 1 }, cull: 'coarsen' },
  { smoothing: { method: 'phong', strength: 0.75 } },
];

async function countCalls(
  device: GPUDevice,
  methods: readonly (typeof creators)[number][],
  action: () => Promise<void>,
): Promise<number> {
  let calls = 0;
  for (const method of methods) {
    const original = device[method];
    const counted = (...input: unknown[]): unknown => (calls++, Reflect.apply(original, device, input));
    Object.defineProperty(device, method, { value: counted, configurable: true });
  }
  await action();
  for (const method of methods) Reflect.deleteProperty(device, method);
  return calls;
}

/** What a frame costs the CPU. */
export async function measureFrameCost(device: GPUDevice): Promise<FrameCost> {
  const tessellator = await Tessellator.create(device, torus(25, 20), { density: { mode: 'none' } });
  const viewAt = (frame: number): ReturnType<typeof lookAt> => lookAt([frame / 1000, 1, 3], [0, 0, 0]);
  const switchCompilations = await countCalls(device, compilers, async () => {
    for (const settings of modes) {
      tessellator.update(settings);
      await runToFullSize(device, tessellator, viewAt(0));
    }
  });

  const times: number[] = [];
  const steadyCreations = await countCalls(device, creators, async () => {
    for (let frame = 0; frame < 100; frame++) {
      const [encoder, view, start] = [device.createCommandEncoder(), viewAt(frame), performance.now()];
      tessellator.encode(encoder, view);
      times.push(performance.now() - start);
      device.queue.submit([encoder.finish()]);
      await tessellator.stats();
    }
  });
  tessellator.dispose();
  return { encodeMilliseconds: median(times), steadyCreations, switchCompilations };
}
