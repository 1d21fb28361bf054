/** The compute passes of a frame, in order. Each one's WGSL says what it does. */
import { SEAM } from '../mesh/seams.ts';
import budget from './budget.wgsl';
import count from './count.wgsl';
import factors from './factors.wgsl';
import indices from './indices.wgsl';
import place from './place.wgsl';
import seams from './seams.wgsl';
import vertices from './vertices.wgsl';

/** Passes over the output run for its whole capacity: spare threads cost less than an indirect dispatch. */
export interface Workload {
  patches: number;
  seams: number;
  vertices: number;
  triangles: number;
}

export interface Pass {
  name: string;
  source: string;
  threads(workload: Workload): number;
}

export const passes: Pass[] = [
  { name: 'factors', source: factors, threads: (work) => work.patches },
  { name: 'count', source: count, threads: (work) => work.patches },
  { name: 'budget', source: budget, threads: (work) => work.patches },
  { name: 'place', source: place, threads: (work) => work.patches },
  { name: 'vertices', source: vertices, threads: (work) => work.vertices },
  { name: 'seams', source: seams, threads: (work) => SEAM.lanes * work.seams },
  { name: 'indices', source: indices, threads: (work) => work.triangles },
];
