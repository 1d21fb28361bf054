/** The cost of welding a mesh and finding its seams. Node only. */
import { execFileSync } from 'node:child_process';
import { prepareMesh } from '../core/mesh/prepare.ts';
import { prepareCage } from '../core/subdivision/prepare-cage.ts';
import { studdedCage } from './cage.ts';
import { torus } from './shapes.ts';
import { timeOnCpu } from './stopwatch.ts';

export interface Preparation {
  triangles: number;
  milliseconds: number;
  /** How far one preparation raises the process's resident memory. */
  peakBytes: number;
}

export function measurePreparationHere(triangles: number): Preparation {
  const mesh = torus(triangles / 500, 250);
  // Compiling the code takes memory too.
  for (let i = 0; i < 5; i++) prepareMesh(torus(50, 50));
  const before = process.memoryUsage.rss();
  prepareMesh(mesh);
  const peakBytes = 1024 * process.resourceUsage().maxRSS - before;
  return { triangles, peakBytes, milliseconds: timeOnCpu(7, () => prepareMesh(mesh)) };
}

/** A process's peak never falls, so each size gets a new one. */
export const measurePreparation = (triangles: number): Preparation =>
  JSON.parse(
    execFileSync(process.execPath, [process.argv[1], `--prepare=${triangles}`], { encoding: 'utf8' }),
  );

export interface CagePreparation {
  faces: number;
  milliseconds: number;
}

export function measureCagePreparation(faces: number): CagePreparation {
  const mesh = studdedCage(faces);
  const rules = { boundary: 'smooth', creaseAngle: Math.PI } as const;
  return { faces, milliseconds: timeOnCpu(3, () => prepareCage(mesh, rules)) };
}
