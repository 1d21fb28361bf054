import type { DebugView } from '../babylon/index.ts';
import type { Displacement, HeightMap, Settings } from '../core/types.ts';
import type { ExampleName, ModeDefaults } from './examples/example.ts';
import { modes, type DensityName, type ModeName } from './modes.ts';

/** A displacement without its map. Its scale is in world units. */
export type Relief = Required<Omit<Displacement, 'map'>>;

/** Everything the user has chosen, as plain JSON. It is replaced, never changed in place. */
export interface EditorDocument {
  /** Absent while an opened model is shown. */
  example?: ExampleName;
  mode: ModeName;
  /** The mode left of the divider. */
  comparedMode: ModeName;
  split: boolean;
  /** From 0 at the left edge to 1 at the right. */
  splitPosition: number;
  debugView: DebugView;
  freezeCamera: boolean;
  densities: Record<DensityName, Pick<Settings, 'density' | 'partitioning' | 'cull'>>;
  smoothingStrength: number;
  relief: Relief;
  maxTriangles: number;
}

/** The part of the document that outlives a change of subject. */
export type ViewChoices = Pick<EditorDocument, 'comparedMode' | 'split' | 'splitPosition' | 'debugView'>;

export const defaultViewChoices: ViewChoices = {
  comparedMode: 'normal-map',
  split: false,
  splitPosition: 0.5,
  debugView: 'shaded',
};

export function startingSettings(
  defaults: ModeDefaults,
): Pick<EditorDocument, 'densities' | 'smoothingStrength' | 'freezeCamera'> {
  // Coarsened patches still cast shadows into the view; dropped ones would not.
  const viewDependent = { partitioning: 'fractional_odd', cull: 'coarsen' } as const;
  return {
    densities: {
      none: { density: { mode: 'none' }, partitioning: 'integer', cull: 'none' },
      fixed: { density: { mode: 'fixed', ...defaults.fixed }, partitioning: 'integer', cull: 'none' },
      distance: { density: { mode: 'distance', ...defaults.distance }, ...viewDependent },
      edge: { density: { mode: 'edge', ...defaults.edge }, ...viewDependent },
    },
    smoothingStrength: defaults.phong.strength,
    freezeCamera: false,
  };
}

/** What displaces one mesh. */
export interface MeshRelief {
  map?: HeightMap;
  /** The world length of one object unit. */
  unit: number;
}

/** Every key is present, so that `update()` also removes what the previous mode had. */
export function settingsFor(document: EditorDocument, name: ModeName, { map, unit }: MeshRelief): Settings {
  const { density, smoothing, displaces } = modes[name];
  const { relief } = document;
  return {
    ...document.densities[density],
    smoothing: smoothing && { method: smoothing, strength: document.smoothingStrength },
    displacement: displaces && map ? { ...relief, map, scale: relief.scale / unit } : undefined,
    maxTriangles: document.maxTriangles,
  };
}
