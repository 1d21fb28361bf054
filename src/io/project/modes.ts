import type { ParallaxMethod } from '../../core/settings/parallax.ts';
import type { Density, Smoothing } from '../../core/types.ts';

export type DensityName = Exclude<Density['mode'], 'perPatch'> | 'poke';

export interface Mode {
  label: string;
  /** The key that picks it. */
  key?: string;
  /** Modes with the same density share its settings, so that they differ only in what they add. */
  density: DensityName;
  smoothing?: Smoothing['method'];
  /** Whether it shows the height map: by moving vertices, unless it has a `parallax` method. */
  displaces: boolean;
  parallax?: ParallaxMethod;
  pokes?: boolean;
}

const table = {
  'normal-map': { label: 'Normal map only', key: '1', density: 'none', displaces: false },
  parallax: { label: 'Parallax', density: 'none', displaces: true, parallax: 'simple' },
  'steep-parallax': { label: 'Steep parallax', density: 'none', displaces: true, parallax: 'steep' },
  'parallax-occlusion': {
    label: 'Parallax occlusion',
    key: '9',
    density: 'none',
    displaces: true,
    parallax: 'occlusion',
  },
  'vertex-only': { label: 'Vertices only', density: 'none', displaces: true },
  fixed: { label: 'Fixed', key: '2', density: 'fixed', displaces: true },
  distance: { label: 'Distance', key: '3', density: 'distance', displaces: true },
  edge: { label: 'Edge length', key: '4', density: 'edge', displaces: true },
  adaptive: { label: 'Adaptive', key: '0', density: 'adaptive', displaces: true },
  phong: { label: 'Phong', key: '5', density: 'edge', smoothing: 'phong', displaces: true },
  pn: { label: 'PN triangles', key: '6', density: 'edge', smoothing: 'pn', displaces: true },
  // S steers in some examples.
  subdivision: {
    label: 'Subdivision',
    key: 'U',
    density: 'edge',
    smoothing: 'catmull-clark',
    displaces: true,
  },
  local: { label: 'Local', key: '7', density: 'local', displaces: true },
  poke: { label: 'Poke', key: '8', density: 'poke', displaces: true, pokes: true },
} satisfies Record<string, Mode>;

/** The value of `?mode=` in the URL. */
export type ModeName = keyof typeof table;

/** In the order of the panel: the baselines first. */
export const modes: Record<ModeName, Mode> = table;
export const modeNames = Object.keys(modes) as ModeName[];
