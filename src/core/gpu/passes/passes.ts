/** The compute passes of a frame, in order. Each one's WGSL says what it does. */
import { SEAM_LANES } from '../../mesh/seams.ts';
import { SITES_PER_PATCH } from '../../mesh/sites.ts';
import {
  hasGeneralDisplacement,
  inPieces,
  keepsTracks,
  pokeFactor,
  splits,
  TRACK_CELLS,
  type ResolvedSettings,
} from '../../settings/resolve.ts';
import type { Variant } from '../kernel.ts';
import budget from './budget.wgsl';
import count from './count.wgsl';
import custom from './custom.wgsl';
import deform from './deform.wgsl';
import extras from './extras.wgsl';
import factors from './factors.wgsl';
import groups from './groups.wgsl';
import indices from './indices.wgsl';
import layer from './layer.wgsl';
import scanOffsets from './scan-offsets.wgsl';
import poke from './poke.wgsl';
import seams from './seams.wgsl';
import scanChildren from './split/scan-children.wgsl';
import countChildren from './split/count-children.wgsl';
import divide from './split/divide.wgsl';
import measure from './split/measure.wgsl';
import measureLayer from './split/measure-layer.wgsl';
import seed from './split/seed.wgsl';
import markOwners from './split/mark-owners.wgsl';
import tracks from './tracks.wgsl';
import vertices from './vertices.wgsl';

/** Passes over the output run for its whole capacity: spare threads cost less than an indirect dispatch. */
export interface Workload {
  /** 0 where the mesh has no skin or morphs. */
  posedControls: number;
  inputPatches: number;
  /** The input patches or, when they are split, the most pieces that fit. */
  patches: number;
  hasQuads: boolean;
  seams: number;
  /** The material groups, or 0 where there is only one. */
  groups: number;
  hasExtras: boolean;
  hasCustom: boolean;
  vertices: number;
  triangles: number;
}

export interface Pass extends Variant {
  name: string;
  source: string;
  /** It calls hooks, so each hook program has its own compiled copy of it. */
  hooked?: boolean;
  /** It is one of those that run again for each level of splitting. */
  eachLevel?: boolean;
  /** Where the mesh has parts or layers, it runs for each of them: see part-bindings.ts. */
  each?: 'part' | 'layer';
  /** By default, it always runs. */
  when?(settings: ResolvedSettings, workload: Workload): boolean;
  threads(workload: Workload, settings: ResolvedSettings): number;
}

type Condition = (settings: ResolvedSettings, work: Pick<Workload, 'hasQuads'>) => boolean;

const not =
  (condition: Condition): Condition =>
  (settings, work) =>
    !condition(settings, work);
export const hasQuadsOrIsolines: Condition = (settings, work) =>
  work.hasQuads || settings.isolines !== undefined;
export const needsAllFeatures: Condition = (settings, work) =>
  Boolean(
    settings.stamp ?? settings.groups ?? settings.displacement?.layers ?? settings.displacement?.prefilter,
  ) ||
  hasGeneralDisplacement(settings) ||
  splits(settings) ||
  hasQuadsOrIsolines(settings, work);
export const measuresLayers = (settings: ResolvedSettings): boolean =>
  inPieces(settings) && settings.density.mode !== 'perPatch';
export const readsTracks: Condition = (settings) =>
  keepsTracks(settings) || (settings.density.mode === 'adaptive' && settings.stamp !== undefined);

const eachPatch: Pass['threads'] = (work) => work.patches;
const seamLanes: Pass['threads'] = (work, settings) =>
  work.seams > 0 && inPieces(settings) ? SITES_PER_PATCH * work.patches : SEAM_LANES * work.seams;
const patternTriangles: Pass['threads'] = (work, settings) => work.triangles / pokeFactor(settings);

export const passes: Pass[] = [
  { name: 'deform', source: deform, threads: (work) => work.posedControls },
  { name: 'tracks', source: tracks, when: readsTracks, threads: () => TRACK_CELLS ** 2 },
  { name: 'factors', source: factors, hooked: true, when: not(inPieces), threads: eachPatch },
  { name: 'seed', source: seed, lazy: true, when: inPieces, threads: (work) => work.inputPatches },
  {
    name: 'measure-layer',
    source: measureLayer,
    lazy: true,
    each: 'layer',
    when: measuresLayers,
    eachLevel: true,
    threads: eachPatch,
  },
  {
    name: 'measure',
    each: 'part',
    source: measure,
    lazy: true,
    hooked: true,
    when: inPieces,
    eachLevel: true,
    threads: eachPatch,
  },
  {
    name: 'count-children',
    source: countChildren,
    lazy: true,
    when: splits,
    eachLevel: true,
    threads: eachPatch,
  },
  {
    name: 'scan-children',
    source: scanChildren,
    lazy: true,
    when: splits,
    eachLevel: true,
    threads: () => 1,
  },
  {
    name: 'divide',
    source: divide,
    lazy: true,
    when: splits,
    eachLevel: true,
    threads: (work) => 4 * work.patches,
  },
  { name: 'mark-owners', source: markOwners, lazy: true, when: inPieces, threads: eachPatch },
  { name: 'count', source: count, threads: eachPatch },
  { name: 'budget', source: budget, threads: eachPatch },
  { name: 'scan-offsets', source: scanOffsets, threads: eachPatch },
  {
    name: 'layer',
    source: layer,
    enable: 'ALL_FEATURES',
    lazy: true,
    each: 'layer',
    threads: (work) => work.vertices,
  },
  {
    name: 'vertices',
    source: vertices,
    when: not(needsAllFeatures),
    threads: (work) => work.vertices,
  },
  {
    name: 'vertices',
    source: vertices,
    enable: 'ALL_FEATURES',
    lazy: true,
    hooked: true,
    each: 'part',
    when: needsAllFeatures,
    threads: (work) => work.vertices,
  },
  {
    name: 'masked seams',
    source: seams,
    enable: 'MASKED_TO_OWNER',
    lazy: true,
    each: 'part',
    when: (settings) => settings.displacement?.mask !== undefined,
    threads: seamLanes,
  },
  { name: 'seams', source: seams, threads: seamLanes },
  { name: 'extras', source: extras, threads: (work) => (work.hasExtras ? work.vertices : 0) },
  { name: 'custom', source: custom, lazy: true, threads: (work) => (work.hasCustom ? work.vertices : 0) },
  { name: 'groups', source: groups, threads: (work) => work.groups },
  { name: 'indices', source: indices, when: not(hasQuadsOrIsolines), threads: patternTriangles },
  {
    name: 'indices',
    source: indices,
    enable: 'HAS_QUADS_OR_ISOLINES',
    lazy: true,
    when: hasQuadsOrIsolines,
    threads: patternTriangles,
  },
  { name: 'poke', source: poke, when: (settings) => settings.poke !== undefined, threads: patternTriangles },
];
