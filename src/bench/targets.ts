import { writesVertices } from '../core/gpu/passes/pass.ts';
import type { FrameCost } from './frame-cost.ts';
import type { Measurement } from './measure.ts';
import type { CagePreparation, Preparation } from './preparation.ts';
import type { Table } from './report.ts';
import { PHONG_ROW } from './workloads.ts';

export interface Target {
  name: string;
  value: number;
  limit: number;
}

export const targetTable = (targets: Target[], isJudged: boolean): Table => [
  ['Target', 'Measured', 'At most', 'Verdict'],
  ...targets.map(({ name, value, limit }) => [
    name,
    `${Number(value.toPrecision(3))}`,
    `${limit}`,
    !isJudged ? 'not judged' : value <= limit ? 'met' : 'MISSED',
  ]),
];

/** The project's goals for an H100, at full size. */
export function pipelineTargets(rows: Measurement[], frame: FrameCost): Target[] {
  const [{ stats, vertexBytes }] = rows;
  const phong = rows.find(({ name }) => name === PHONG_ROW)!;
  const drawRatios = rows.flatMap(({ draw }) => (draw ? draw.tessellated / draw.optimized : []));
  return [
    ...rows.map(({ name, target, milliseconds, floor }) =>
      'timesFloor' in target
        ? { name: `${name}: times the floor`, value: milliseconds / floor, limit: target.timesFloor }
        : 'timesPhong' in target
          ? {
              name: `${name}: times the Phong row`,
              value: milliseconds / phong.milliseconds,
              limit: target.timesPhong,
            }
          : { name: `${name}: milliseconds`, value: milliseconds, limit: target.milliseconds },
    ),
    {
      name: 'New heights or pose, without splitting: passes that count or write indices',
      value: rows
        .flatMap(({ stats, rerun }) => (stats.split ? [] : rerun.passes))
        .filter((name) => !writesVertices(name)).length,
      limit: 0,
    },
    { name: 'Drawing, at worst: times the static copy', value: Math.max(...drawRatios), limit: 1.15 },
    { name: 'Bytes a vertex', value: vertexBytes, limit: 32 },
    {
      name: `${rows[0].name}: bytes of all buffers a triangle of capacity`,
      value: stats.memory.bufferBytes / stats.memory.triangleCapacity,
      limit: 40,
    },
    { name: 'GPU objects created in 100 steady frames', value: frame.steadyCreations, limit: 0 },
    { name: 'Shaders compiled on mode switches', value: frame.switchCompilations, limit: 0 },
  ];
}

export const preparationTargets = ([small, large]: Preparation[]): Target[] => [
  {
    name: 'Preparing ten times the triangles: times the time',
    value: large.milliseconds / small.milliseconds,
    limit: 13,
  },
  {
    name: 'Preparing ten times the triangles: times the memory',
    value: large.peakBytes / small.peakBytes,
    limit: 13,
  },
];

export const cageTargets = ([small, large]: CagePreparation[]): Target[] => [
  { name: 'Preparing a cage of 100,000 faces: milliseconds', value: small.milliseconds, limit: 1000 },
  {
    name: 'Preparing four times the faces: times the time',
    value: large.milliseconds / small.milliseconds,
    limit: 5.2,
  },
];
