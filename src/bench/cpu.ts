/** The tables and goals for work on the CPU. */
import type { Rival } from './cpu-rivals.ts';
import type { CagePreparation, Preparation } from './preparation.ts';
import { count, milliseconds, rate, times, type Table } from './report.ts';
import type { Stall } from './scenes/measurement.ts';
import type { Target } from './targets.ts';

/** The first rival is Babylon. */
const overBabylon = ([babylon]: Rival[], { triangles, milliseconds }: Rival): number =>
  triangles / milliseconds / (babylon.triangles / babylon.milliseconds);

export const rivalTable = (rivals: Rival[]): Table => [
  ['On one CPU core', 'Triangles', 'Time', 'Triangles a second', 'Over Babylon'],
  ...rivals.map((rival) => [
    rival.name,
    count(rival.triangles),
    milliseconds(rival.milliseconds),
    rate(rival.triangles, rival.milliseconds),
    times(overBabylon(rivals, rival)),
  ]),
];

export const preparationTable = (meshes: Preparation[]): Table => [
  ['CPU side', 'Time', 'Peak memory'],
  ...meshes.map((row) => [
    `Preparing ${count(row.triangles)} triangles`,
    milliseconds(row.milliseconds),
    `${count(row.peakBytes / 1e6)} MB`,
  ]),
];

export const cageTable = (cages: CagePreparation[]): Table => [
  ['CPU side', 'Time'],
  ...cages.map((row) => [`Preparing a cage of ${count(row.faces)} faces`, milliseconds(row.milliseconds)]),
];

export const stallTable = (stalls: Stall[]): Table => [
  ['Creating a large mesh', 'Triangles', 'Drawn', 'Time', 'Longest stall', 'The same, in the first frames'],
  ...stalls.map(({ backend, triangles, drawn, createMilliseconds, creating, firstFrames }) => [
    backend,
    ...[triangles, drawn].map(count),
    ...[createMilliseconds, creating, firstFrames].map(milliseconds),
  ]),
];

export function rivalTarget(rivals: Rival[]): Target {
  const own = rivals.find(({ name }) => name === 'tessellateOnCpu')!;
  const name = "One CPU core: time for a triangle, as a share of Babylon's";
  return { name, value: 1 / overBabylon(rivals, own), limit: 0.5 };
}

export const stallTargets = (stalls: Stall[]): Target[] =>
  stalls.map(({ backend, creating, firstFrames }) => ({
    name: `Longest stall for a million triangles on ${backend}: milliseconds`,
    value: Math.max(creating, firstFrames),
    limit: 50,
  }));
