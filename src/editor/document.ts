import type { DebugView, ParallaxSettings } from '../babylon/index.ts';
import { layersSpec } from '../babylon/parallax/settings.ts';
import type { Displacement, HeightMap, Settings } from '../core/types.ts';
import type { ExampleName, ModeDefaults } from './examples/example.ts';
import { modes, type DensityName, type ModeName } from './modes.ts';

/** A displacement without its map. Its scale is in world units. */
export type Relief = Omit<Displacement, 'map' | 'mask'>;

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
  parallaxLayers: number;
  /** Its length is in world units. */
  poke: Omit<ModeDefaults['poke'], 'factor'>;
  relief: Relief;
  /** For the whole subject. */
  maxTriangles: number;
  /** These two concern an example's activity. A refill time of 0 is never. */
  playing: boolean;
  refillSeconds: number;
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
): Pick<
  EditorDocument,
  'densities' | 'smoothingStrength' | 'parallaxLayers' | 'poke' | 'freezeCamera' | 'playing' | 'refillSeconds'
> {
  // Coarsened patches still cast shadows into the view; dropped ones would not.
  const viewDependent = { partitioning: 'fractional_odd', cull: 'coarsen' } as const;
  const { factor, ...poke } = defaults.poke;
  return {
    densities: {
      none: { density: { mode: 'none' }, partitioning: 'integer', cull: 'none' },
      fixed: { density: { mode: 'fixed', ...defaults.fixed }, partitioning: 'integer', cull: 'none' },
      distance: { density: { mode: 'distance', ...defaults.distance }, ...viewDependent },
      edge: { density: { mode: 'edge', ...defaults.edge }, ...viewDependent },
      local: { density: { mode: 'local', ...defaults.local }, partitioning: 'fractional_odd', cull: 'none' },
      poke: { density: { mode: 'fixed', factor }, partitioning: 'integer', cull: 'none' },
    },
    smoothingStrength: defaults.phong.strength,
    parallaxLayers: defaults.parallax?.layers ?? layersSpec.default,
    poke,
    freezeCamera: false,
    playing: true,
    refillSeconds: 0,
  };
}

/** What displaces one mesh. */
export interface MeshRelief {
  map?: HeightMap;
  /** The world length of one object unit. */
  unit: number;
  /** Its part of the subject's budget, by default all. */
  share?: number;
}

/** Which of the document's densities a mode uses. */
export function densityOf({ poke }: EditorDocument, name: ModeName): DensityName {
  return modes[name].pokes && poke.target === 'input' ? 'none' : modes[name].density;
}

function displacementFor({ relief }: EditorDocument, { map, unit }: MeshRelief): Displacement | undefined {
  return map && { ...relief, map, scale: relief.scale / unit };
}

/** Every key is present, so that `update()` also removes what the previous mode had. */
export function settingsFor(document: EditorDocument, name: ModeName, part: MeshRelief): Settings {
  const { smoothing, displaces, parallax, pokes } = modes[name];
  return {
    ...document.densities[densityOf(document, name)],
    smoothing: smoothing && { method: smoothing, strength: document.smoothingStrength },
    displacement: displaces && !parallax ? displacementFor(document, part) : undefined,
    poke: pokes ? { length: document.poke.length / part.unit } : undefined,
    maxTriangles: Math.floor(document.maxTriangles * (part.share ?? 1) + 1e-6),
  };
}

export function parallaxFor(
  document: EditorDocument,
  name: ModeName,
  part: MeshRelief,
): ParallaxSettings | undefined {
  const method = modes[name].parallax;
  const displacement = displacementFor(document, part);
  return method && displacement && { method, layers: document.parallaxLayers, displacement };
}
