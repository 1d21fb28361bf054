import { checkKeys, checkObject } from '../../core/checks.ts';
import type { Density, Settings } from '../../core/types.ts';

/** What a bake replaces in the mesh's settings. The partitioning and limits of the mesh suit its own density only. */
export function bakeSettings(options: { density?: Density }): Partial<Settings> {
  checkObject('options', options, '{ density }, or nothing');
  checkKeys('options.', options, ['density']);
  const { density } = options;
  if (density === undefined) return { cull: 'none' };
  return { cull: 'none', density, partitioning: undefined, maxFactor: undefined, maxTriangles: undefined };
}
