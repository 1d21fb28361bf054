import type { MeshData, Settings, View } from '../core/types.ts';
import { bentPose, studdedCage } from './cage.ts';
import { lookAt, plane, randomMap, torus } from './shapes.ts';

export interface Input {
  mesh: MeshData;
  settings: Settings;
  view?: View;
}

export interface Workload {
  name: string;
  /** Whether to time drawing its result too. */
  drawn?: boolean;
  /** For a square ground, which is open along its sides: how far they are from its middle. */
  outline?: number;
  target: { timesFloor: number } | { milliseconds: number } | { timesPhong: number };
  /** At scale 1, the size that the target is for. Smaller scales have fewer patches, with the same factors. */
  input(scale: number): Input;
}

let map: ReturnType<typeof randomMap> | undefined;

const displaced = (settings: Settings): Settings => ({
  ...settings,
  displacement: { map: (map ??= randomMap(2048, 2048)), scale: 0.002 },
  maxTriangles: 20e6,
});

/** A closed mesh with two seams. */
function torusOf(patches: number): MeshData {
  const rows = Math.max(Math.round(Math.sqrt(patches / 5)), 3);
  return torus(Math.max(Math.round(patches / 2 / rows), 3), rows);
}

const fixed =
  (factor: number, patches: number) =>
  (scale: number): Input => ({
    mesh: torusOf(patches * scale),
    settings: displaced({ density: { mode: 'fixed', factor } }),
  });

/** Seen from close by, with patches that shrink to nothing along one ring. */
function mixed(scale: number): Input {
  const mesh = torusOf(40_000 * scale);
  const spread = (u: number): number => 2 * Math.PI * u - 0.95 * Math.sin(2 * Math.PI * u);
  for (let vertex = 0; 2 * vertex < mesh.uvs!.length; vertex++) {
    const around = spread(mesh.uvs![2 * vertex]) - 2 * Math.PI * mesh.uvs![2 * vertex];
    for (const values of [mesh.positions, mesh.normals!]) {
      const [x, z] = [values[3 * vertex], values[3 * vertex + 2]];
      values[3 * vertex] = x * Math.cos(around) - z * Math.sin(around);
      values[3 * vertex + 2] = x * Math.sin(around) + z * Math.cos(around);
    }
  }
  return {
    mesh,
    settings: displaced({
      density: { mode: 'edge', pixels: 3 / Math.sqrt(scale) },
      partitioning: 'fractional_odd',
      smoothing: { method: 'phong', strength: 0.75 },
    }),
    view: lookAt([-1.2, 0.7, 0], [0, 0, 0]),
  };
}

/** As a ground 200 m wide, seen from 1 m. */
const twoTriangles = (scale: number): Input => ({
  mesh: plane(1, 1, 2),
  settings: displaced({ density: { mode: 'edge', pixels: 4 / Math.sqrt(scale) }, maxFactor: 65_536 }),
  view: lookAt([0.03, 0.011, 0.07], [0, 0, -0.3], 2 * Math.atan(0.5)),
});

const cage = (scale: number): Input => ({
  mesh: studdedCage(5000 * scale),
  settings: displaced({ density: { mode: 'fixed', factor: 32 }, smoothing: { method: 'catmull-clark' } }),
  view: { pose: bentPose },
});

export const PHONG_ROW = 'Edge, fractional odd, Phong';

export const workloads: Workload[] = [
  { name: 'Fixed, factor 16', drawn: true, target: { timesFloor: 2.4 }, input: fixed(16, 25_000) },
  { name: 'Fixed, factor 64', drawn: true, target: { timesFloor: 2.4 }, input: fixed(64, 1600) },
  { name: 'Fixed, factor 4', drawn: true, target: { timesFloor: 3.5 }, input: fixed(4, 400_000) },
  { name: PHONG_ROW, drawn: true, target: { timesFloor: 2.8 }, input: mixed },
  { name: 'Catmull-Clark, skinned', target: { timesPhong: 2 }, input: cage },
  { name: 'Two-triangle ground, split', outline: 1, target: { timesFloor: 5 }, input: twoTriangles },
  { name: 'Small', target: { milliseconds: 0.06 }, input: () => fixed(9, 1000)(1) },
];
