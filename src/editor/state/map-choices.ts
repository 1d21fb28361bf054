import type { Displacement } from '../../core/types.ts';
import { plainLevels, type Levels } from '../../io/images/heights.ts';
import type { Slot } from '../../io/images/slots.ts';

export type Mapping = 'uv' | 'triplanar' | 'planar' | 'cylindrical' | 'spherical';

/** The part of the document that takes time to apply: which images the scene uses, and how. */
export interface MapChoices extends Levels {
  /** Names in the editor's `MapFiles`. An empty slot leaves the scene its own map. */
  slots: Partial<Record<Slot, string>>;
  normalFormat: 'opengl' | 'directx';
  /** Meshes without UVs take `uv` as `triplanar`. */
  mapping: Mapping;
  vectors: NonNullable<Displacement['vectors']>;
  flatBase: boolean;
}

export const plainMaps: MapChoices = {
  ...plainLevels,
  slots: {},
  normalFormat: 'opengl',
  mapping: 'uv',
  vectors: 'none',
  flatBase: false,
};
