/** The compute passes of a batch, in order. Those over the output are the ones that a mesh alone runs. */
import type { PreparedMesh } from '../../mesh/prepare.ts';
import { inPieces, type ResolvedSettings } from '../../settings/resolve.ts';
import { Kernel } from '../kernel.ts';
import custom from '../passes/custom.wgsl';
import extras from '../passes/extras.wgsl';
import indices from '../passes/indices.wgsl';
import { hasQuadsOrIsolines, needsAllFeatures, readsTracks } from '../passes/passes.ts';
import { addPieces } from '../passes/piece-sources.ts';
import poke from '../passes/poke.wgsl';
import tracks from '../passes/tracks.wgsl';
import vertices from '../passes/vertices.wgsl';
import budget from './budget.wgsl';
import count from './count.wgsl';
import deform from './deform.wgsl';
import factors from './factors.wgsl';
import groups from './groups.wgsl';
import levels from './levels.wgsl';
import lookup from './lookup.wgsl';
import measure from './measure.wgsl';
import member from './member.wgsl';
import refine from './refine.wgsl';
import scanOffsets from './scan-offsets.wgsl';
import seams from './seams.wgsl';

type Need = (settings: ResolvedSettings, mesh: PreparedMesh) => boolean;

export interface BatchPass {
  name: string;
  source: string;
  /** The name of a boolean `override` in the WGSL, which is set to true. */
  enable?: string;
  /** What it has a thread for. By default, it has a workgroup for each member. */
  over?: 'vertices' | 'triangles' | 'trackCells';
  /** It runs if any member needs it, and then in place of an earlier pass of the same name. By default, always. */
  when?: Need;
}

const withQuads =
  (condition: typeof needsAllFeatures): Need =>
  (settings, mesh) =>
    condition(settings, { hasQuads: mesh.quadCount > 0 });

export const batchPasses: BatchPass[] = [
  { name: 'deform', source: deform, when: (_, mesh) => mesh.deformation !== undefined },
  { name: 'refine', source: refine, when: (_, mesh) => mesh.subdivision !== undefined },
  { name: 'tracks', source: tracks, over: 'trackCells', when: withQuads(readsTracks) },
  { name: 'factors', source: factors, when: (settings) => !inPieces(settings) },
  { name: 'measure', source: measure, when: inPieces },
  { name: 'count', source: count },
  { name: 'budget', source: budget },
  { name: 'scan-offsets', source: scanOffsets },
  { name: 'groups', source: groups },
  { name: 'vertices', source: vertices, over: 'vertices' },
  {
    name: 'vertices',
    source: vertices,
    over: 'vertices',
    enable: 'ALL_FEATURES',
    when: withQuads(needsAllFeatures),
  },
  {
    name: 'masked seams',
    source: seams,
    enable: 'MASKED_TO_OWNER',
    when: (settings) => settings.displacement?.mask !== undefined,
  },
  { name: 'seams', source: seams },
  { name: 'extras', source: extras, over: 'vertices', when: (_, mesh) => mesh.extras.keys.length > 0 },
  { name: 'custom', source: custom, over: 'vertices', when: (_, mesh) => mesh.extras.custom.size > 0 },
  { name: 'indices', source: indices, over: 'triangles' },
  {
    name: 'indices',
    source: indices,
    over: 'triangles',
    enable: 'HAS_QUADS_OR_ISOLINES',
    when: withQuads(hasQuadsOrIsolines),
  },
  { name: 'poke', source: poke, over: 'triangles', when: (settings) => settings.poke !== undefined },
];

const modules = { levels, lookup, member };

export function compileBatchPasses(device: GPUDevice): Promise<Kernel[]> {
  addPieces();
  return Promise.all(
    batchPasses.map(({ name, source, enable }) =>
      Kernel.compile(device, `batch ${name}`, source, { enable, lazy: true }, modules),
    ),
  );
}
