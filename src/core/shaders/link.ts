/** Resolves `#include "name.wgsl"` lines, and declares the constants that WGSL shares with the host. */
import { TRACK_CELLS } from '../cpu/stamp.ts';
import { SEAM } from '../mesh/seams.ts';
import { INPUT_LEVEL, LEVEL_COUNT, partitionings } from '../pattern/factors.ts';
import { OFFSET_BIAS } from '../pattern/tables.ts';
import { MAX_FACTOR } from '../setting-specs.ts';
import { cullModes, densityModes, vectorModes } from '../settings.ts';
import marks from '../trail/marks.wgsl';
import density from './density.wgsl';
import frame from './frame.wgsl';
import height from './height.wgsl';
import hooks from './hooks.wgsl';
import locate from './locate.wgsl';
import lookup from './lookup.wgsl';
import mask from './mask.wgsl';
import mesh from './mesh.wgsl';
import pattern from './pattern.wgsl';
import richRelief from './rich-relief.wgsl';
import stamp from './stamp.wgsl';
import sums from './sums.wgsl';
import surface from './surface.wgsl';

const modules: Record<string, string> = {
  density,
  frame,
  height,
  hooks,
  locate,
  lookup,
  mask,
  'rich-relief': richRelief,
  marks,
  mesh,
  pattern,
  stamp,
  sums,
  surface,
};

const numbered = (prefix: string, names: string[]): [string, number][] =>
  names.map((name, index) => [`${prefix}_${name}`, index]);

const constants = [
  ...Object.entries({ MAX_FACTOR, LEVEL_COUNT, INPUT_LEVEL, OFFSET_BIAS, TRACK_CELLS }),
  ...Object.entries(SEAM).map(([name, value]): [string, number] => [`SEAM_${name}`, value]),
  ...numbered('DENSITY', densityModes),
  ...numbered('PARTITIONING', partitionings),
  ...numbered('CULL', cullModes),
  ...numbered('VECTORS', vectorModes),
].map(([name, value]) => `const ${name.toUpperCase()} = ${value}u;`);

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
  return [...parts, ...constants].join('\n');
}
