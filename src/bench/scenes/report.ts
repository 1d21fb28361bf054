import { count, milliseconds, type Table } from '../report.ts';
import type { Target } from '../targets.ts';
import {
  type EqualImages,
  SIXTY_A_SECOND,
  type Frames,
  type Memory,
  type SceneResults,
  type TechniqueRow,
  type WorldWalk,
} from './measurement.ts';

const cells = ({ triangles, cpuMilliseconds, frameMilliseconds }: Frames): string[] => [
  count(triangles),
  milliseconds(cpuMilliseconds),
  milliseconds(frameMilliseconds),
];

export const sceneTable = ({ rows }: SceneResults): Table => [
  [
    'Scene',
    'Plain: triangles',
    'CPU',
    'Frame',
    'Tessellated: triangles',
    'CPU',
    'Frame',
    'Dispatches',
    'Buffers',
  ],
  ...rows.map(({ name, plain, tessellated }) => [
    name,
    ...cells(plain),
    ...cells(tessellated),
    count(tessellated.dispatches),
    `${count(tessellated.bufferBytes / 1e6)} MB`,
  ]),
];

export function sceneTargets({ rows, budget }: SceneResults): Target[] {
  const [few, separate, thin, many] = rows.map(({ tessellated }) => tessellated);
  return [
    {
      name: '1,000 meshes: times the plain scene on the CPU',
      value: separate.cpuMilliseconds / rows[1].plain.cpuMilliseconds,
      limit: 2,
    },
    {
      name: '1,000 meshes: dispatches more than for 9',
      value: separate.dispatches - few.dispatches,
      limit: 0,
    },
    {
      name: '1,000 thin instances: times the triangles of meshes',
      value: thin.triangles / separate.triangles,
      limit: 2,
    },
    { name: '100,000 thin instances: share of their budget', value: many.mostTriangles / budget, limit: 1 },
    ...rows.slice(3).map(({ name, tessellated }) => ({
      name: `${name}: milliseconds a frame`,
      value: tessellated.frameMilliseconds,
      limit: Number(SIXTY_A_SECOND.toFixed(1)),
    })),
  ];
}

export const techniqueTable = (rows: TechniqueRow[]): Table => [
  ['The rock, drawn by', 'Triangles', 'Image error', 'CPU', 'Frame', 'GPU memory'],
  ...rows.map(({ name, triangles, imageError, cpuMilliseconds, frameMilliseconds, gpuBytes }) => [
    name,
    count(triangles),
    `${imageError.toFixed(2)}%`,
    milliseconds(cpuMilliseconds),
    milliseconds(frameMilliseconds),
    `${(gpuBytes / 1e6).toFixed(1)} MB`,
  ]),
];

export function techniqueTargets(rows: TechniqueRow[]): Target[] {
  const [whole, coarsened] = rows.slice(-2);
  return [
    {
      name: 'coarsenBack: share of the triangles',
      value: coarsened.triangles / whole.triangles,
      limit: 0.667,
    },
    {
      name: 'coarsenBack: times the image error',
      value: coarsened.imageError / whole.imageError,
      limit: 1.1,
    },
  ];
}

export function worldTable(walk: WorldWalk): Table {
  const laps = (key: keyof Memory): string =>
    `${walk.memory.map((lap) => count(lap[key] / 1e6)).join(', ')} MB`;
  return [
    [
      'A walk',
      'Frames',
      'Tiles loaded',
      'Triangles',
      'CPU',
      'Median',
      '99th percentile',
      'Worst',
      'Over 16.7 ms',
      'GPU memory, by lap',
      'JS memory, by lap',
    ],
    [
      'Tiled world',
      ...[walk.frames, walk.tilesLoaded, walk.triangles].map(count),
      ...[walk.cpuMedian, walk.median, walk.percentile99, walk.worst].map(milliseconds),
      count(walk.lateFrames),
      laps('gpuBytes'),
      laps('heapBytes'),
    ],
  ];
}

export function worldTargets({ memory, lateFrames, frames, slowestSecond }: WorldWalk): Target[] {
  const growth = (key: keyof Memory): number => memory.at(-1)![key] / memory[0][key];
  return [
    { name: 'Tiled world, the slowest 60 frames in a row: milliseconds', value: slowestSecond, limit: 1000 },
    { name: 'Tiled world: late frames in 1,000', value: (1000 * lateFrames) / frames, limit: 1 },
    { name: 'Tiled world: GPU memory, last lap over first', value: growth('gpuBytes'), limit: 1.1 },
    { name: 'Tiled world: JS memory, last lap over first', value: growth('heapBytes'), limit: 1.1 },
  ];
}

export const imageTable = (rows: EqualImages[]): Table => [
  [
    'Example',
    'Edge length: triangles',
    'Image error',
    'Adaptive: triangles',
    'Image error',
    'Error asked for',
  ],
  ...rows.map(({ title, edge, adaptive, errorPixels }) => [
    title,
    ...[edge, adaptive].flatMap(({ triangles, imageError }) => [
      count(triangles),
      `${imageError.toFixed(2)}%`,
    ]),
    `${errorPixels} px`,
  ]),
];

export const imageTarget = (rows: EqualImages[]): Target => ({
  name: 'Adaptive, at worst: times the image error of Edge length',
  value: Math.max(...rows.map(({ edge, adaptive }) => adaptive.imageError / edge.imageError)),
  limit: 1,
});
