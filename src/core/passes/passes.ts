/** The compute passes of a frame, in order. Each one's WGSL says what it does. */
import { TRACK_CELLS } from '../cpu/stamp.ts';
import { SEAM } from '../mesh/seams.ts';
import { hasRichRelief, keepsTracks, pokeFactor, type ResolvedSettings } from '../settings.ts';
import budget from './budget.wgsl';
import count from './count.wgsl';
import deform from './deform.wgsl';
import extras from './extras.wgsl';
import factors from './factors.wgsl';
import groups from './groups.wgsl';
import indices from './indices.wgsl';
import place from './place.wgsl';
import poke from './poke.wgsl';
import seams from './seams.wgsl';
import tracks from './tracks.wgsl';
import vertices from './vertices.wgsl';

/** Passes over the output run for its whole capacity: spare threads cost less than an indirect dispatch. */
export interface Workload {
  /** 0 where the mesh has no skin or morphs. */
  posedControls: number;
  patches: number;
  seams: number;
  /** 0 where there is only one. */
  groups: number;
  hasExtras: boolean;
  vertices: number;
  triangles: number;
}

export interface Pass {
  name: string;
  source: string;
  /** Compiles it with `RICH` on. */
  rich?: boolean;
  /** Hooks bring their own compilation of it. */
  hooked?: boolean;
  /** By default, it always runs. */
  when?(settings: ResolvedSettings): boolean;
  threads(workload: Workload, settings: ResolvedSettings): number;
}

const isRich = (settings: ResolvedSettings): boolean =>
  settings.stamp !== undefined || hasRichRelief(settings);
const seamLanes: Pass['threads'] = (work) => SEAM.lanes * work.seams;
const patternTriangles: Pass['threads'] = (work, settings) => work.triangles / pokeFactor(settings);

export const passes: Pass[] = [
  { name: 'deform', source: deform, threads: (work) => work.posedControls },
  { name: 'tracks', source: tracks, when: keepsTracks, threads: () => TRACK_CELLS ** 2 },
  { name: 'factors', source: factors, hooked: true, threads: (work) => work.patches },
  { name: 'count', source: count, threads: (work) => work.patches },
  { name: 'budget', source: budget, threads: (work) => work.patches },
  { name: 'place', source: place, threads: (work) => work.patches },
  {
    name: 'vertices',
    source: vertices,
    when: (settings) => !isRich(settings),
    threads: (work) => work.vertices,
  },
  {
    name: 'vertices',
    source: vertices,
    rich: true,
    hooked: true,
    when: isRich,
    threads: (work) => work.vertices,
  },
  {
    name: 'masked seams',
    source: seams,
    rich: true,
    when: (settings) => settings.displacement?.mask !== undefined,
    threads: seamLanes,
  },
  { name: 'seams', source: seams, threads: seamLanes },
  { name: 'extras', source: extras, threads: (work) => (work.hasExtras ? work.vertices : 0) },
  { name: 'groups', source: groups, threads: (work) => work.groups },
  { name: 'indices', source: indices, threads: patternTriangles },
  { name: 'poke', source: poke, when: (settings) => settings.poke !== undefined, threads: patternTriangles },
];
