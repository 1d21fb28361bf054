/** How far the surface jumps as the camera moves. */
import { runToFullSize } from '../../core/gpu/tessellate.ts';
import { Tessellator } from '../../core/index.ts';
import type { Density, HeightMap, MeshData, Settings } from '../../core/types.ts';
import type { Vec3 } from '../../core/vector.ts';
import type { Table } from '../report.ts';
import { lookAt, plane } from '../shapes.ts';
import type { Target } from '../targets.ts';
import { heightsAt, pixelsPerUnit, probeGrid } from './probes.ts';

const STEPS = 200;

/** Flies from 500 m to 67 m from a ground 200 m wide, and gives the most that a probe's height changes in a step. */
export async function largestJump(
  device: GPUDevice,
  ground: MeshData,
  settings: Settings,
  firstStep = 0,
): Promise<{ pixels: number; pieceCounts: Set<number> }> {
  const tessellator = await Tessellator.create(device, ground, settings);
  const grid = probeGrid(60, 190);
  const pieceCounts = new Set<number>();
  let pixels = 0;
  for (let step = firstStep, before: Float64Array | undefined; step <= STEPS; step++) {
    const away = 500 * 0.99 ** step;
    const eye: Vec3 = [3, 15 + 0.4 * away, away];
    const view = lookAt(eye, [0, 0, 0], Math.PI / 2, 360);
    pieceCounts.add((await runToFullSize(device, tessellator, view)).patches.total);
    const heights = heightsAt(await tessellator.read(), grid);
    before?.forEach((y, i) => {
      const [x, z] = grid.at(i);
      pixels = Math.max(pixels, Math.abs(heights[i] - y) * pixelsPerUnit(view, eye, [x, y, z]));
    });
    before = heights;
  }
  tessellator.dispose();
  return { pixels, pieceCounts };
}

const densities: [string, Density][] = [
  ['Edge, 8 pixels', { mode: 'edge', pixels: 8 }],
  ['Edge, 16 pixels', { mode: 'edge', pixels: 16 }],
  ['Distance, to 800 m', { mode: 'distance', factor: 256, minDistance: 0, maxDistance: 800 }],
  ['Distance, to 300 m', { mode: 'distance', factor: 256, minDistance: 0, maxDistance: 300 }],
  ['Adaptive, 1 pixel', { mode: 'adaptive', errorPixels: 1 }],
];

/** In pixels, for each density, sharp or prefiltered, whichever is more. */
export type Jumps = { terrain: string; pixels: number[] };

export async function measureJumps(
  device: GPUDevice,
  terrains: [string, HeightMap][],
  scale: number,
): Promise<Jumps[]> {
  const rows: Jumps[] = [];
  for (const [terrain, map] of terrains) {
    const pixels = densities.map(() => 0);
    for (const [index, [, density]] of densities.entries()) {
      for (const prefilter of [false, true]) {
        const settings = { density, maxFactor: 1024, displacement: { map, scale: 20, prefilter } };
        const jump = await largestJump(device, plane(1, 1, 200), settings, Math.floor(STEPS * (1 - scale)));
        pixels[index] = Math.max(pixels[index], jump.pixels);
      }
    }
    rows.push({ terrain, pixels });
  }
  return rows;
}

export const jumpTable = (rows: Jumps[]): Table => [
  ['Greatest jump, in pixels', ...densities.map(([name]) => name)],
  ...rows.map(({ terrain, pixels }) => [terrain, ...pixels.map((jump) => jump.toFixed(2))]),
];

export const jumpTarget = (rows: Jumps[]): Target => ({
  name: 'Greatest jump in a dolly: pixels',
  value: Math.max(...rows.flatMap(({ pixels }) => pixels)),
  limit: 0.5,
});
