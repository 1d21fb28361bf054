/** Resolves `#include "name.wgsl"` lines, and declares the constants that WGSL shares with the host. */
import {
  FILTERED_ERROR,
  FILTERED_SPACING,
  HOOK_DETAIL,
  MORPH_LEVELS,
  POSITION_NOISE,
  SAMPLE_SEGMENTS,
} from '../../bisection/choice.ts';
import { RANK_LEVELS, RANKS_PER_LEVEL, TIE_BREAK } from '../../bisection/ranks.ts';
import { MAX_DEPTH } from '../../bisection/tree.ts';
import {
  ERROR_SLACK,
  LONGEST_SEGMENT,
  PYRAMID_REACH,
  SPACING_COUNT,
} from '../../heightfield/error-pyramid.ts';
import { FILTER_WIDTH } from '../../heightfield/mips.ts';
import { KIND } from '../../mesh/quads.ts';
import { LINK, MASKED_OUT, SEAM_LANES } from '../../mesh/seams.ts';
import { BETWEEN_CHILDREN, PART, WHOLE_WEIGHT } from '../../pattern/divisions.ts';
import { INPUT_LEVEL, LEVEL_COUNT, partitionings } from '../../pattern/factors.ts';
import { OFFSET_BIAS } from '../../pattern/tables.ts';
import { densityModeNames, isInPixels } from '../../settings/density-modes.ts';
import { HIDDEN_SHARE, LEAST_HORIZON } from '../../settings/facing.ts';
import { blendModes, TILE_SLACK, WHOLE_SPACING } from '../../settings/layers.ts';
import { SHADOW_REACH } from '../../settings/padding.ts';
import { cullModes, TRACK_CELLS, vectorModes } from '../../settings/resolve.ts';
import { wrapModes } from '../../settings/resolve-wrap.ts';
import { MAX_FACTOR } from '../../settings/specs.ts';
import { BUCKET_COUNT, CHUNK_SIZE, WORKGROUP_SIZE } from '../flags.ts';
import { modules } from './modules.ts';

const numbered = (prefix: string, names: string[]): [string, number][] =>
  names.map((name, index) => [`${prefix}_${name}`, index]);

const constants = [
  ...Object.entries({
    BUCKET_COUNT,
    CHUNK_SIZE,
    MAX_FACTOR,
    LEVEL_COUNT,
    INPUT_LEVEL,
    OFFSET_BIAS,
    TRACK_CELLS,
    SEAM_LANES,
    SPACING_COUNT,
    BETWEEN_CHILDREN,
    WHOLE_WEIGHT,
    MAX_DEPTH,
    MORPH_LEVELS,
    RANK_LEVELS,
    RANKS_PER_LEVEL,
    SAMPLE_SEGMENTS,
    // One bit for each mode.
    DENSITIES_IN_PIXELS: densityModeNames.reduce((bits, mode, k) => bits | (+isInPixels({ mode }) << k), 0),
  }),
  ...Object.entries({ LINK, KIND, PART }).flatMap(([prefix, group]) =>
    Object.entries(group).map(([name, value]): [string, number] => [`${prefix}_${name}`, value]),
  ),
  ...numbered('DENSITY', densityModeNames),
  ...numbered('PARTITIONING', partitionings),
  ...numbered('CULL', cullModes),
  ...numbered('VECTORS', vectorModes),
  ...numbered('BLEND', [...blendModes]),
  ...numbered('WRAP', wrapModes),
].map(([name, value]) => `const ${name.toUpperCase()} = ${value}u;`);
const floats = Object.entries({
  ERROR_SLACK,
  SHADOW_REACH,
  FILTER_WIDTH,
  FILTERED_ERROR,
  FILTERED_SPACING,
  HIDDEN_SHARE,
  LEAST_HORIZON,
  HOOK_DETAIL,
  POSITION_NOISE,
  LONGEST_SEGMENT,
  MASKED_OUT,
  PYRAMID_REACH,
  TIE_BREAK,
  TILE_SLACK,
  WHOLE_SPACING,
}).map(([name, value]) => `const ${name} = ${value}f;`);

/** A pass may name a size of its own, which its modules then know as `WORKGROUP_SIZE`. */
export const workgroupSizeOf = (source: string): number =>
  Number(/@workgroup_size\((\d+)/.exec(source)?.[1] ?? WORKGROUP_SIZE);

/** WGSL declarations may come in any order, so modules follow the source, whose line numbers stay true. */
export function link(source: string, replaced: Record<string, string> = {}): string {
  const included = new Set<string>();
  const withoutIncludes = (text: string): string =>
    text.replace(/^#include "([\w-]+)\.wgsl"/gm, (_, name: string) => {
      included.add(name);
      return '';
    });
  const parts = [withoutIncludes(source)];
  for (const name of included) parts.push(withoutIncludes(replaced[name] ?? modules[name]));
  return [...parts, ...constants, ...floats, `const WORKGROUP_SIZE = ${workgroupSizeOf(source)}u;`].join(
    '\n',
  );
}
