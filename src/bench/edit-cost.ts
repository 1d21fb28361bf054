/** What a small edit of a large height field costs. */
import { runToFullSize } from '../core/gpu/tessellate.ts';
import { HeightField, Tessellator, type Density, type Settings } from '../core/index.ts';
import { count, milliseconds, type Table } from './report.ts';
import { lookAt, plane } from './shapes.ts';
import { median } from './stopwatch.ts';
import type { Target } from './targets.ts';

export interface EditCost {
  name: string;
  /** From `changed` to the end of the next `encode`. */
  milliseconds: number;
  /** The most that one edit uploaded. */
  bytes: number;
}

const [SIDE, EDIT, CELLS] = [4096, 32, 8];
const NAME = 'A 32² edit of a 4,096² field';

const densities: Density[] = [
  { mode: 'none' },
  { mode: 'fixed', factor: 8 },
  { mode: 'distance', factor: 8, minDistance: 1, maxDistance: 5 },
  { mode: 'edge', pixels: 30 },
  { mode: 'local', factor: 8, center: [0, 0, 0], innerRadius: 0, outerRadius: 1 },
  { mode: 'perPatch', factors: new Float32Array(8 * CELLS ** 2).fill(8) },
  { mode: 'adaptive', errorPixels: 2 },
];
const modes: [string, Settings][] = [
  ...densities.map((density): [string, Settings] => [density.mode, { density }]),
  ['adaptive, with splitting', { density: densities.at(-1)!, maxFactor: 1024 }],
];

/** The bytes that `action` writes to textures. */
export function textureBytes({ queue }: GPUDevice, action: () => void): number {
  const { writeTexture } = queue;
  let bytes = 0;
  const counted: GPUQueue['writeTexture'] = (...input) => {
    bytes += input[1].byteLength;
    return Reflect.apply(writeTexture, queue, input);
  };
  Object.defineProperty(queue, 'writeTexture', { value: counted, configurable: true });
  action();
  Reflect.deleteProperty(queue, 'writeTexture');
  return bytes;
}

/** With mips on, and at the field's centre, where the samples of every spacing meet: that is the dearest edit. */
export async function measureEditCost(device: GPUDevice, runs: number): Promise<EditCost[]> {
  const data = new Float32Array(SIDE * SIDE).map(
    (_, i) => Math.sin((i % SIDE) / 300) * Math.cos(i / SIDE / 200),
  );
  const map = new HeightField({ width: SIDE, height: SIDE, data });
  const region = { x: (SIDE - EDIT) / 2, y: (SIDE - EDIT) / 2, width: EDIT, height: EDIT };
  const view = lookAt([0, 1, 2], [0, 0, 0]);
  const costs: EditCost[] = [];
  for (const [name, settings] of modes) {
    const displacement = { map, scale: 0.02, prefilter: true };
    const tessellator = await Tessellator.create(device, plane(CELLS, CELLS), {
      ...settings,
      displacement,
      maxTriangles: 100_000,
    });
    await runToFullSize(device, tessellator, view);
    // The first half of the runs only warm the code up.
    const [times, uploads]: number[][] = [[], []];
    for (let run = 0; run < 2 * runs; run++) {
      for (let row = region.y; row < region.y + EDIT; row++)
        data.fill(Math.sin(run), row * SIDE + region.x, row * SIDE + region.x + EDIT);
      const encoder = device.createCommandEncoder();
      const edit = (): void => {
        const start = performance.now();
        map.changed(region);
        tessellator.encode(encoder, view);
        times.push(performance.now() - start);
      };
      uploads.push(textureBytes(device, edit));
      device.queue.submit([encoder.finish()]);
      await tessellator.stats();
    }
    tessellator.dispose();
    costs.push({ name, milliseconds: median(times.slice(runs)), bytes: Math.max(...uploads) });
  }
  return costs;
}

export const editTable = (costs: EditCost[]): Table => [
  [NAME, 'CPU time', 'Uploaded'],
  ...costs.map((cost) => [cost.name, milliseconds(cost.milliseconds), `${count(cost.bytes / 1000)} KB`]),
];

export const editTargets = (costs: EditCost[]): Target[] => [
  {
    name: `${NAME}, at worst: milliseconds`,
    value: Math.max(...costs.map((cost) => cost.milliseconds)),
    limit: 2,
  },
  {
    name: `${NAME}, at worst: KB uploaded`,
    value: Math.max(...costs.map(({ bytes }) => bytes)) / 1000,
    limit: 400,
  },
];
