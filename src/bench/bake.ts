/** Baking a part with a triplanar map, from its file to the written one. Node only. */
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Density } from '../core/types.ts';
import type { Format } from '../io/write/formats.ts';
import { count, times, type Table } from './report.ts';
import type { Target } from './targets.ts';

export const WORKERS = 2;
const TRIANGLES = 10_000_000;

export interface Bake {
  density: Density;
  format: Format;
  triangles: number;
  seconds: number;
  cpuSeconds: number;
  fileBytes: number;
  /** The whole process's. */
  peakBytes: number;
}

/** What a child process is asked for: the densities that give so many triangles, or one bake. */
export type BakeRequest = { part?: string } & ({ triangles: number } | Pick<Bake, 'density' | 'format'>);

/** A process's peak never falls, so each request gets a new one. */
const ask = <Answer>(request: BakeRequest): Answer =>
  JSON.parse(
    execFileSync(
      process.execPath,
      [fileURLToPath(new URL('bake-process.mjs', import.meta.url)), JSON.stringify(request)],
      {
        encoding: 'utf8',
      },
    ),
  );

export const measureBakes = (scale: number, part?: string): Bake[] =>
  ask<Density[]>({ part, triangles: scale * TRIANGLES }).flatMap((density) =>
    (['stl', 'glb'] as const).map((format) => ask<Bake>({ part, density, format })),
  );

const nameOf = ({ density, format }: Bake): string =>
  `${Object.values(density).join(' ')} to ${format.toUpperCase()}`;
const megabytes = (bytes: number): string => `${count(bytes / 1e6)} MB`;

export const bakeTable = (bakes: Bake[]): Table => [
  [`Baking on ${WORKERS} threads`, 'Triangles', 'Time', 'CPU time', 'File', 'Peak memory', 'Over the file'],
  ...bakes.map((bake) => [
    nameOf(bake),
    count(bake.triangles),
    `${bake.seconds.toFixed(1)} s`,
    `${bake.cpuSeconds.toFixed(1)} s`,
    megabytes(bake.fileBytes),
    megabytes(bake.peakBytes),
    times(bake.peakBytes / bake.fileBytes),
  ]),
];

/** A tolerance compares every triangle with the surface at 25 points, and has no goal for its time. */
export const bakeTargets = (bakes: Bake[]): Target[] =>
  bakes.flatMap((bake) => {
    const name = `Baking, ${nameOf(bake)}`;
    const time = {
      name: `${name}: seconds for 10 million`,
      value: (bake.seconds * TRIANGLES) / bake.triangles,
      limit: 10,
    };
    const memory = {
      name: `${name}: times the file in memory`,
      value: bake.peakBytes / bake.fileBytes,
      limit: 3,
    };
    return bake.density.mode === 'tolerance' ? [memory] : [time, memory];
  });
