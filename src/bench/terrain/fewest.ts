/** Triangles against measured error, for adaptive density, a uniform grid and Mapbox's Martini. */
import Martini from '@mapbox/martini';
import { runToFullSize } from '../../core/gpu/tessellate.ts';
import { bilinear } from '../../core/cpu/height.ts';
import { CLAMPED } from '../../core/heightfield/wrap.ts';
import { Tessellator } from '../../core/index.ts';
import type { HeightMap, View } from '../../core/types.ts';
import { checkClosed } from '../checks.ts';
import { count, milliseconds, times, type Table } from '../report.ts';
import { plane } from '../shapes.ts';
import { computeStep, type Stopwatch } from '../stopwatch.ts';
import type { Target } from '../targets.ts';
import { SIDE } from './maps.ts';
import { heightsAt, type Triangles } from './probes.ts';

/** Errors are shares of the relief. The other two meshes have the same measured error. */
export interface Fewest {
  terrain: string;
  asked: number;
  measured: number;
  adaptive: number;
  martini: number;
  uniform: number;
  milliseconds: number;
}

// The ground is one unit a texel. From straight above, an error of the whole relief is 100 pixels.
const RELIEF = 25;
const fromAbove: View = {
  view: [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, -1000, 1],
  projection: [2 / SIDE, 0, 0, 0, 0, 2 / SIDE, 0, 0, 0, 0, -1e-4, 0, 0, 0, 0, 1],
  viewportHeight: (100 * SIDE) / RELIEF,
};
const FIRST_CENTER = (1 - SIDE) / 2;

/** The error that 99.9% of the texels' centres stay within. */
function errorOf(map: HeightMap, mesh: Triangles): number {
  const heights = heightsAt(mesh, { side: SIDE, step: 1, x0: FIRST_CENTER, z0: FIRST_CENTER });
  const errors = heights.map((height, i) => Math.abs(height / RELIEF - map.data[i])).sort();
  return errors[Math.floor(0.999 * errors.length)];
}

/** For any error, the triangles that a family of meshes needs, between the two of them that are nearest. */
function curveOf(map: HeightMap, meshes: Triangles[]): (error: number) => number {
  const points = meshes.map((mesh) => ({ error: errorOf(map, mesh), triangles: mesh.indices.length / 3 }));
  points.sort((a, b) => a.triangles - b.triangles);
  return (error) => {
    const index = points.findIndex((point) => point.error <= error);
    const [coarse, fine] = [points[index - 1], points[index]];
    const share = Math.log(error / coarse.error) / Math.log(Math.max(fine.error, 1e-9) / coarse.error);
    return coarse.triangles * (fine.triangles / coarse.triangles) ** share;
  };
}

function martiniMeshes(map: HeightMap): Triangles[] {
  const tile = new Martini(SIDE).createTile(map.data);
  return Array.from({ length: 36 }, (_, step) => {
    const { vertices, triangles } = tile.getMesh(0.002 * 1.13 ** step);
    const positions = new Float32Array(1.5 * vertices.length);
    for (let i = 0; 2 * i < vertices.length; i++) {
      const [x, z] = vertices.subarray(2 * i);
      positions.set([FIRST_CENTER + x, RELIEF * map.data[z * SIDE + x], FIRST_CENTER + z], 3 * i);
    }
    return { positions, indices: triangles };
  });
}

/** Their corners are texel centres, so the finest has no error at all. */
const uniformMeshes = (map: HeightMap): Triangles[] =>
  Array.from({ length: 28 }, (_, step) => {
    const cells = Math.round((SIDE - 1) / 1.13 ** step);
    const { positions, indices } = plane(cells, cells, SIDE - 1);
    for (let i = 0; i < positions.length; i += 3)
      positions[i + 1] =
        RELIEF * bilinear(map, CLAMPED, positions[i] / SIDE + 0.5, positions[i + 2] / SIDE + 0.5);
    return { positions, indices };
  });

export async function measureFewest(
  stopwatch: Stopwatch,
  terrains: [string, HeightMap][],
): Promise<Fewest[]> {
  const rows: Fewest[] = [];
  for (const [terrain, map] of terrains) {
    const [martini, uniform] = [martiniMeshes, uniformMeshes].map((meshes) => curveOf(map, meshes(map)));
    const tessellator = await Tessellator.create(stopwatch.device, plane(1, 1, SIDE), {
      density: { mode: 'none' },
      maxFactor: 1024,
      displacement: { map, scale: RELIEF, wrap: 'clamp' },
    });
    const run = async (asked: number): Promise<Pick<Fewest, 'asked' | 'measured' | 'adaptive'>> => {
      tessellator.update({ density: { mode: 'adaptive', errorPixels: 100 * asked } });
      const { triangles } = await runToFullSize(stopwatch.device, tessellator, fromAbove);
      const result = await tessellator.read();
      checkClosed(result, SIDE / 2);
      return { asked, measured: errorOf(map, result), adaptive: triangles };
    };
    // Coarsest first, since buffers never shrink. The second run aims its measured error at the round figure.
    for (const error of [0.05, 0.02, 0.01]) {
      const row = await run(error ** 2 / (await run(error)).measured);
      const { steps } = tessellator.pipeline;
      const [time] = await stopwatch.time([
        computeStep((pass) => steps.forEach((step) => step.dispatch(pass))),
      ]);
      rows.push({
        terrain,
        ...row,
        martini: martini(row.measured),
        uniform: uniform(row.measured),
        milliseconds: time,
      });
    }
    tessellator.dispose();
  }
  return rows;
}

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

export const fewestTable = (rows: Fewest[]): Table => [
  ['Terrain', 'Error asked for', 'Measured', 'Adaptive', 'Martini', 'Uniform', 'Over Martini', 'Time'],
  ...rows.map((row) => [
    row.terrain,
    ...[row.asked, row.measured].map(percent),
    ...[row.adaptive, row.martini, row.uniform].map(count),
    times(row.adaptive / row.martini),
    milliseconds(row.milliseconds),
  ]),
];

export const fewestTargets = (rows: Fewest[]): Target[] => [
  {
    name: 'Adaptive, at worst: times the triangles of Martini',
    value: Math.max(...rows.map((row) => row.adaptive / row.martini)),
    limit: 2,
  },
  {
    name: 'Adaptive, at worst: times the error asked for',
    value: Math.max(...rows.map((row) => row.measured / row.asked)),
    limit: 1,
  },
];
