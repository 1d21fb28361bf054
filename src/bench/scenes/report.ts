import { count, milliseconds, type Table } from '../report.ts';
import type { Target } from '../targets.ts';
import type { Frames, SceneResults } from './measurement.ts';

const SIXTY_A_SECOND = 1000 / 60;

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
