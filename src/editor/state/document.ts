import type { DebugView, HookProgram, ParallaxSettings, SourceOptions } from '../../babylon/index.ts';
import { beyondParallax, layersSpec } from '../../babylon/parallax/settings.ts';
import { numberSpecs } from '../../core/settings/specs.ts';
import { resolveDisplacement } from '../../core/settings/resolve.ts';
import type { Displacement, HeightMap, Settings } from '../../core/types.ts';
import type { Code } from './code.ts';
import type { ModeDefaults, Vec3 } from './example.ts';
import type { MapChoices } from './map-choices.ts';
import { modes, type DensityName, type ModeName } from './modes.ts';
import type { ScriptSettings } from '../scripting/playground.ts';

/** The part of a displacement that applies at once. Its scale is in world units. */
export type DisplacementOptions = Omit<Displacement, 'map' | 'mask' | 'mapping' | 'vectors' | 'flatBelow'>;

const flatMap = { width: 1, height: 1, data: new Float32Array(1) };

/** Throws what the library would, once there is a map. */
export function checkDisplacement(relief: Partial<DisplacementOptions>): void {
  resolveDisplacement({ scale: 0, ...relief, map: flatMap });
}

/** An `ArcRotateCamera`'s place. */
export interface CameraPose {
  target: Vec3;
  alpha: number;
  beta: number;
  radius: number;
}

/** Everything the user has chosen, as plain JSON. It is replaced, never changed in place. */
export interface EditorDocument {
  /** What it started from: an example's name, or else a name in the editor's `assets`. */
  example?: string;
  model?: string;
  /** The code that the scene was made by, where it is not the built-in one. */
  code: Code;
  /** What the code pane holds instead, and has not run. */
  edits: Code;
  /** Why `edits` have not run, if the user did not just type them. */
  withheld?: 'link' | 'file' | 'hang' | 'failure';
  /** Values for the hooks' parameters, which the Shader tab shows in place of their defaults. */
  parameters: Record<string, number>;
  /** Without one, the scene's framing places the camera. */
  camera?: CameraPose;
  mode: ModeName;
  /** The mode left of the divider. */
  comparedMode: ModeName;
  split: boolean;
  /** From 0 at the left edge to 1 at the right. */
  splitPosition: number;
  debugView: DebugView;
  freezeCamera: boolean;
  densities: Record<DensityName, Pick<Settings, 'density' | 'partitioning' | 'cull' | 'restDensity'>>;
  smoothingStrength: number;
  parallaxLayers: number;
  /** Its length is in world units. */
  poke: Omit<ModeDefaults['poke'], 'factor'>;
  relief: DisplacementOptions;
  maps: MapChoices;
  /** For the whole scene. */
  maxTriangles: number;
  maxFactor: number;
  /** Whether hooks' time and the script's movements run. */
  playing: boolean;
  /** Which of an opened model's animations plays, from 1. 0 is its rest pose. */
  animation?: number;
  /** For trails. 0 is never. */
  refillSeconds: number;
}

/** The part of the document that outlives a change of scene. */
export type ViewChoices = Pick<EditorDocument, 'comparedMode' | 'split' | 'splitPosition' | 'debugView'>;

export const defaultViewChoices: ViewChoices = {
  comparedMode: 'normal-map',
  split: false,
  splitPosition: 0.5,
  debugView: 'shaded',
};

/** On rough relief, edges of this many pixels look about as good as an error of one. */
const EDGE_PER_ERROR = 2;

export function startingSettings(
  defaults: ModeDefaults,
): Pick<
  EditorDocument,
  | 'densities'
  | 'smoothingStrength'
  | 'parallaxLayers'
  | 'poke'
  | 'maxFactor'
  | 'freezeCamera'
  | 'playing'
  | 'refillSeconds'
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
    freezeCamera: false,
    playing: true,
    refillSeconds: 0,
  };
}

/** What displaces one mesh. */
export interface MeshInputs extends Pick<Displacement, 'mask' | 'vectors' | 'flatBelow'>, SourceOptions {
  map?: HeightMap;
  /** Makes the mapping triplanar: the world length that the map covers at a tiling of 1. */
  triplanarTile?: number;
  /** The world length of one object unit. */
  unit: number;
  /** Its part of the scene's budget, by default all. */
  share?: number;
  /** What the script sets for it, in place of the panel. The object is the script's, and may change. */
  scripted?: ScriptSettings;
}

/** Which of the document's densities a mode uses. */
export function densityOf({ poke }: EditorDocument, name: ModeName): DensityName {
  return modes[name].pokes && poke.target === 'input' ? 'none' : modes[name].density;
}

/** Until the user chooses, adaptive density prefilters: it would cut a sharp cliff far finer than a pixel. */
export const displacementOptionsFor = ({ relief }: EditorDocument, name: ModeName): DisplacementOptions =>
  modes[name].density === 'adaptive' ? { ...relief, prefilter: relief.prefilter ?? true } : relief;

function displacementFor(relief: DisplacementOptions, part: MeshInputs): Displacement | undefined {
  const { map, mask, vectors = 'none', flatBelow, triplanarTile } = part;
  if (!map) return undefined;
  const unit = relief.units === 'world' ? 1 : part.unit;
  const [u, v] = relief.tiling ?? [1, 1];
  const tilesPerUnit = triplanarTile ? unit / triplanarTile : 1;
  return {
    ...relief,
    mask,
    vectors,
    flatBelow,
    scale: relief.scale / unit,
    mapping: triplanarTile ? 'triplanar' : 'uv',
    tiling: [u * tilesPerUnit, v * tilesPerUnit],
    // No normal map can be derived from vectors.
    normals: vectors === 'none' ? relief.normals : 'displaced',
    ...part.scripted?.displacement,
    map,
  };
}

/** The setting that keeps parallax off a mesh, which is then drawn with its normal map only. */
export function parallaxObstacle(document: EditorDocument, part: MeshInputs): string | undefined {
  const displacement = displacementFor(document.relief, part);
  return displacement && beyondParallax(displacement);
}

/** Every key is present, so that `update()` also removes what the previous mode had. */
export function settingsFor(
  document: EditorDocument,
  name: ModeName,
  part: MeshInputs,
  program?: HookProgram,
): Settings {
  const { smoothing, displaces, parallax, pokes } = modes[name];
  const movesVertices = displaces && !parallax;
  // Strands stay strands in every mode.
  const isolines = part.scripted?.isolines;
  const { density, ...densityOptions } = document.densities[densityOf(document, name)];
  // The surface's error says nothing of how many strands it needs.
  const isBald = density.mode === 'adaptive' && isolines?.length;
  return {
    restDensity: undefined,
    density: isBald ? { mode: 'edge', pixels: EDGE_PER_ERROR * density.errorPixels } : density,
    ...densityOptions,
    smoothing: smoothing && { method: smoothing, strength: document.smoothingStrength },
    isolines,
    maxFactor: document.maxFactor,
    poke: pokes && !isolines ? { length: document.poke.length / part.unit } : undefined,
    hooks: program && movesVertices ? { program, parameters: parametersFor(document, program) } : undefined,
    maxTriangles: Math.floor(document.maxTriangles * (part.share ?? 1) + 1e-6),
    // Other modes are there to be compared with the script's.
    ...(name === document.mode && part.scripted),
    displacement: movesVertices ? displacementFor(displacementOptionsFor(document, name), part) : undefined,
  };
}

/** A value for each of the program's parameters, and for no other. */
export function parametersFor({ parameters }: EditorDocument, program: HookProgram): Record<string, number> {
  return Object.fromEntries(
    program.parameters.map(({ name, default: value }) => [
      name,
      Object.hasOwn(parameters, name) ? parameters[name] : value,
    ]),
  );
}

export function parallaxFor(
  document: EditorDocument,
  name: ModeName,
  part: MeshInputs,
): ParallaxSettings | undefined {
  const method = modes[name].parallax;
  const displacement = displacementFor(document.relief, part);
  if (!method || !displacement || part.scripted?.isolines || beyondParallax(displacement)) return undefined;
  return { method, layers: document.parallaxLayers, displacement };
}
