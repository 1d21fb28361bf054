/** The compute passes of a frame, in order. Each one's WGSL says what it does. */
import { SEAM_LANES } from '../../mesh/seams.ts';
import { SITES_PER_PATCH } from '../../mesh/sites.ts';
import { ruleOf } from '../../settings/density-modes.ts';
import {
  hasGeneralDisplacement,
  inPieces,
  keepsTracks,
  pokeFactor,
  splits,
  TRACK_CELLS,
  type ResolvedSettings,
} from '../../settings/resolve.ts';
import { subdivides } from '../../subdivision/scheme.ts';
import { modules } from '../shaders/modules.ts';
import { bisectionPasses } from './bisect/passes.ts';
import budget from './budget.wgsl';
import count from './count.wgsl';
import custom from './custom.wgsl';
import deform from './deform.wgsl';
import extras from './extras.wgsl';
import factors from './factors.wgsl';
import groups from './groups.wgsl';
import indices from './indices.wgsl';
import scanOffsets from './scan-offsets.wgsl';
import type { Pass, Workload } from './pass.ts';
import poke from './poke.wgsl';
import refine from './refine.wgsl';
import seams from './seams.wgsl';
import tracks from './tracks.wgsl';
import vertices from './vertices.wgsl';

type Condition = (settings: ResolvedSettings, work: Pick<Workload, 'hasQuads'>) => boolean;

const not =
  (condition: Condition): Condition =>
  (settings, work) =>
    !condition(settings, work);
export const hasQuadsOrIsolines: Condition = (settings, work) =>
  work.hasQuads || settings.isolines !== undefined;
const needsFullSurface: Condition = (settings, work) =>
  Boolean(
    settings.stamp ?? settings.groups ?? settings.displacement?.layers ?? settings.displacement?.prefilter,
  ) ||
  hasGeneralDisplacement(settings) ||
  // A cage's plain passes know its quads.
  hasQuadsOrIsolines(settings, { hasQuads: work.hasQuads && !subdivides(settings.smoothing) });
export const needsAllFeatures: Condition = (settings, work) =>
  splits(settings) || needsFullSurface(settings, work);
export const measuresLayers = (settings: ResolvedSettings): boolean =>
  inPieces(settings) && settings.density.mode !== 'perPatch';
const measuresSurface = (settings: ResolvedSettings): boolean =>
  ruleOf(settings.density) === 'adaptive' || (settings.density.mode === 'length' && splits(settings));
export const readsTracks: Condition = (settings) =>
  keepsTracks(settings) || (settings.stamp !== undefined && measuresSurface(settings));

const unlessBisected =
  (condition: Condition): Pass['when'] =>
  (settings, work) =>
    work.lattice === 0 && condition(settings, work);

const eachPatch: Pass['threads'] = (work) => work.patches;
const seamLanes: Pass['threads'] = (work, settings) =>
  work.seams > 0 && inPieces(settings) ? SITES_PER_PATCH * work.patches : SEAM_LANES * work.seams;
const patternTriangles: Pass['threads'] = (work, settings) => work.triangles / pokeFactor(settings);

/** For a pass that calls `walkOf`: once the device is full, each thread takes up to `steps` items. */
const walkers = (items: number, steps: number, { width }: Workload): number =>
  Math.max(Math.min(items, width), items / steps);
const walkVertices: Pass['threads'] = (work) => walkers(work.vertices, 4, work);
const walkTriangles: Pass['threads'] = (work, settings) => walkers(patternTriangles(work, settings), 8, work);

export const sourceOf = ({ source, name, module = name }: Pass): string | undefined =>
  source ?? modules[module];

export const passes: Pass[] = [
  { name: 'deform', source: deform, lazy: true, threads: (work) => work.posedControls },
  { name: 'refine', source: refine, lazy: true, threads: (work) => work.refined },
  { name: 'tracks', source: tracks, lazy: true, when: readsTracks, threads: () => TRACK_CELLS ** 2 },
  { name: 'factors', source: factors, hooked: true, when: not(inPieces), threads: eachPatch },
  {
    name: 'seed',
    lazy: true,
    when: unlessBisected(inPieces),
    threads: (work) => work.inputPatches,
  },
  {
    name: 'measure-layer',
    lazy: true,
    each: 'layer',
    when: unlessBisected(measuresLayers),
    eachLevel: true,
    threads: eachPatch,
  },
  {
    name: 'measure',
    each: 'part',
    lazy: true,
    hooked: true,
    when: unlessBisected(inPieces),
    eachLevel: true,
    threads: eachPatch,
  },
  {
    name: 'count-children',
    lazy: true,
    when: unlessBisected(splits),
    eachLevel: true,
    threads: eachPatch,
  },
  {
    name: 'scan-children',
    lazy: true,
    when: unlessBisected(splits),
    eachLevel: true,
    threads: () => 1,
  },
  {
    name: 'divide',
    lazy: true,
    when: unlessBisected(splits),
    eachLevel: true,
    threads: (work) => 4 * work.patches,
  },
  { name: 'mark-owners', lazy: true, when: unlessBisected(inPieces), threads: eachPatch },
  ...bisectionPasses,
  { name: 'count', source: count, threads: eachPatch },
  { name: 'budget', source: budget, threads: eachPatch },
  { name: 'scan-offsets', source: scanOffsets, threads: eachPatch },
  {
    name: 'indices',
    source: indices,
    when: unlessBisected(not(hasQuadsOrIsolines)),
    threads: walkTriangles,
  },
  {
    name: 'indices',
    source: indices,
    enable: 'HAS_QUADS_OR_ISOLINES',
    lazy: true,
    when: unlessBisected(hasQuadsOrIsolines),
    threads: walkTriangles,
  },
  {
    name: 'indices',
    source: indices,
    enable: 'HAS_LATTICE',
    lazy: true,
    when: (_, work) => work.lattice > 0,
    threads: walkTriangles,
  },
  {
    name: 'layer',
    enable: 'ALL_FEATURES',
    lazy: true,
    each: 'layer',
    threads: (work) => work.vertices,
  },
  {
    name: 'vertices',
    source: vertices,
    when: not(needsAllFeatures),
    threads: walkVertices,
  },
  {
    name: 'vertices',
    source: vertices,
    enable: 'ALL_FEATURES',
    lazy: true,
    hooked: true,
    each: 'part',
    when: unlessBisected(needsAllFeatures),
    threads: walkVertices,
  },
  {
    name: 'morph-vertices',
    enable: 'ALL_FEATURES',
    lazy: true,
    hooked: true,
    when: (settings, work) => work.lattice > 0 && needsFullSurface(settings, work),
    threads: walkVertices,
  },
  {
    name: 'morph-vertices',
    lazy: true,
    when: (settings, work) => work.lattice > 0 && !needsFullSurface(settings, work),
    threads: walkVertices,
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
  { name: 'extras', source: extras, lazy: true, threads: (work) => (work.hasExtras ? work.vertices : 0) },
  { name: 'custom', source: custom, lazy: true, threads: (work) => (work.hasCustom ? work.vertices : 0) },
  { name: 'groups', source: groups, lazy: true, threads: (work) => work.groups },
  {
    name: 'poke',
    source: poke,
    lazy: true,
    when: (settings) => settings.poke !== undefined,
    threads: patternTriangles,
  },
];
