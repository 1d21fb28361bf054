import type { Density } from '../../core/types.ts';
import { layersSpec } from '../../babylon/parallax/settings.ts';
import { panelDensityModes, startingDensity } from '../../core/settings/density-modes.ts';
import { numberSpecs } from '../../core/settings/specs.ts';
import type { DisplacementOptions, EditorDocument, Vec3 } from '../../io/project/document.ts';
import type { exampleNames } from '../../io/project/example-names.ts';
import { EDGE_PER_ERROR } from '../../io/project/mesh-settings.ts';
import type { ModeName } from '../../io/project/modes.ts';

/** `low` suits a software adapter: smaller maps, a smaller shadow map and coarser defaults. */
export type Quality = 'low' | 'high';

/** Linear, and above 1 where it is a light. */
export type Rgb = [red: number, green: number, blue: number];

/** A script, and the settings that the panel starts from. Those of the mode that it opens in are also in the script. */
export interface Example {
  /** The value of `?example=` in the URL. */
  name: (typeof exampleNames)[number];
  title: string;
  /** Two sentences on what to look at. */
  description: string;
  /** The mode it opens in. */
  mode: ModeName;
  /** The text of the Scene tab. */
  script(quality: Quality): string;
  /** The text of the Shader tab. */
  hooks?: string;
  displacement: DisplacementOptions;
  defaults(highQuality: boolean): ModeDefaults;
}

/** Where each mode's settings start. The smoothing modes take their density from `edge`, and so by default does adaptive. */
export interface ModeDefaults {
  /** For a displacement too deep for the usual number of layers. */
  parallax?: { layers: number };
  /** For patches so large that they must be split. */
  maxFactor?: number;
  fixed: { factor: number };
  distance: { factor: number; minDistance: number; maxDistance: number };
  edge: { pixels: number };
  adaptive?: { errorPixels?: number; evenness?: number };
  /** For a surface that adaptive density cuts better without splitting. */
  adaptiveMaxFactor?: number;
  phong: { strength: number };
  local: Omit<Extract<Density, { mode: 'local' }>, 'mode'>;
  /** `factor` cuts the patches first, if the target is `tessellated`. */
  poke: { length: number; target: 'input' | 'tessellated'; factor: number };
}

/** An `ArcRotateCamera`'s first position and its limits. Angles are in radians. */
export interface Framing {
  target: Vec3;
  alpha: number;
  beta: number;
  radius: number;
  /** Vertical. */
  fov: number;
  /** Backs off in a narrow view, to keep a model's sides in it. */
  fitsWidth?: boolean;
  minRadius: number;
  maxRadius: number;
  /** Keeps the camera above the ground. */
  maxBeta: number;
}

export interface Sun {
  /** In radians around Y, measured as the camera's `alpha` is: equal values put the sun behind the viewer. */
  azimuth: number;
  /** In radians above the horizon. */
  elevation: number;
  color: Rgb;
  intensity: number;
}

export interface Sky {
  zenith: Rgb;
  /** Also the colour of the haze, so that the ground fades into the sky. */
  horizon: Rgb;
  /** The light that comes back up from below. */
  ground: Rgb;
  /** How strongly the sky lights the scene, 1 by default. Less deepens the shadows. */
  intensity?: number;
  /** Without a colour for them, there are no clouds. */
  clouds?: Rgb;
  /** How far the skyline lies below eye level, in radians: above 0 where the ground curves away. */
  dip?: number;
}

/** Everything around the model. */
export interface Look {
  sun: Sun;
  sky: Sky;
  exposure: number;
  /** The distances from the camera at which haze begins, and at which it hides everything. */
  haze: { start: number; end: number };
  /** The world box in which shadows are cast. The smaller it is, the sharper they are. */
  shadowBox: { min: Vec3; max: Vec3 };
  /** The box is measured from the camera's target, and goes where that does. */
  shadowsFollowCamera?: boolean;
  /** A plain floor that catches the shadow of a model which is not itself the ground. */
  floor?: { height: number; color: Rgb };
}

/** The terrain examples' height, as a share of their width. Their maps are painted for it. */
export const TERRAIN_DEPTH = 0.15;

/** The document's settings for each mode, before the user changes any. */
export function startingSettings(
  defaults: ModeDefaults,
): Pick<
  EditorDocument,
  | 'densities'
  | 'smoothingStrength'
  | 'parallaxLayers'
  | 'poke'
  | 'maxFactor'
  | 'adaptiveMaxFactor'
  | 'freezeCamera'
  | 'playing'
  | 'refillSeconds'
> {
  // Coarsened patches still cast shadows into the view; dropped ones would not.
  const viewDependent = { partitioning: 'fractional_odd', cull: 'coarsen' } as const;
  const { factor, ...poke } = defaults.poke;
  const library = panelDensityModes.map((mode) => [mode, { density: startingDensity(mode) }]);
  return {
    densities: {
      // A mode that the examples give no values starts from the library's.
      ...(Object.fromEntries(library) as EditorDocument['densities']),
      none: { density: { mode: 'none' }, partitioning: 'integer', cull: 'none' },
      fixed: { density: { mode: 'fixed', ...defaults.fixed }, partitioning: 'integer', cull: 'none' },
      distance: { density: { mode: 'distance', ...defaults.distance }, ...viewDependent },
      edge: { density: { mode: 'edge', ...defaults.edge }, ...viewDependent },
      adaptive: {
        density: {
          mode: 'adaptive',
          errorPixels: defaults.edge.pixels / EDGE_PER_ERROR,
          ...defaults.adaptive,
        },
        ...viewDependent,
      },
      local: { density: { mode: 'local', ...defaults.local }, partitioning: 'fractional_odd', cull: 'none' },
      poke: { density: { mode: 'fixed', factor }, partitioning: 'integer', cull: 'none' },
    },
    smoothingStrength: defaults.phong.strength,
    parallaxLayers: defaults.parallax?.layers ?? layersSpec.default,
    poke,
    maxFactor: defaults.maxFactor ?? numberSpecs.maxFactor.default,
    ...(defaults.adaptiveMaxFactor && { adaptiveMaxFactor: defaults.adaptiveMaxFactor }),
    freezeCamera: false,
    playing: true,
    refillSeconds: 0,
  };
}
