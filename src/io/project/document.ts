import type { DebugView } from '../../core/settings/debug-views.ts';
import { resolveDisplacement } from '../../core/settings/resolve.ts';
import type { Displacement, Settings, Smoothing } from '../../core/types.ts';
import type { Slot } from '../images/slots.ts';
import type { MapChoices, Place } from './map-choices.ts';
import type { DensityName, ModeName } from './modes.ts';

export type Vec3 = [x: number, y: number, z: number];

/** An edge's ends are places in its mesh's indices, which stay the same when a mapping splits the vertices. */
export type CreaseEdit = [start: number, end: number, sharpness: number];

/** The texts of the code pane's tabs. */
export interface Code {
  script?: string;
  hooks?: string;
}

/** The fields of a displacement that need no image, and so apply at once. Its scale is in world units. */
export type DisplacementOptions = Omit<
  Displacement,
  'map' | 'mask' | 'mapping' | 'vectors' | 'flatBelow' | 'layers'
>;

const flatMap = { width: 1, height: 1, data: new Float32Array(1) };

/** Throws the error that the library would throw for these options if they came with a map. */
export function checkDisplacement(options: Partial<DisplacementOptions>): void {
  resolveDisplacement({ scale: 0, ...options, map: flatMap });
}

/** Where an `ArcRotateCamera` is. */
export interface CameraPose {
  target: Vec3;
  alpha: number;
  beta: number;
  radius: number;
}

/** A file that a link names. It is a map for a slot, or else one of the model's, of which the model itself is first. */
export interface AwaitedFile extends Place {
  name: string;
  size?: number;
  slot?: Slot;
}

/** The values of the panel that a script's own settings amount to. */
export type ScriptValues = Partial<
  Pick<
    EditorDocument,
    | 'mode'
    | 'smoothingStrength'
    | 'parallaxLayers'
    | 'subdivision'
    | 'poke'
    | 'relief'
    | 'maxFactor'
    | 'adaptiveMaxFactor'
    | 'maxTriangles'
    | 'parameters'
  >
> & { densities?: Partial<EditorDocument['densities']> };

/** Everything the user has chosen, as plain JSON. The store replaces it, and nothing changes it in place. */
export interface EditorDocument {
  /** What the user calls the project. */
  name?: string;
  /** What it started from: an example's name, or else a name in the editor's `assets`. */
  example?: string;
  model?: string;
  /** The code that the scene was made by, where it is not the built-in one. */
  code: Code;
  /** What the code pane holds instead, and has not run. */
  edits: Code;
  /** Why `edits` have not run, if the user did not just type them. */
  withheld?: 'link' | 'file' | 'hang' | 'failure';
  /** What a `createScene` script last gave: values, the diagonal of its meshes, and hooks that are not its example's. */
  fromScript?: { values: ScriptValues; size: number; hooks?: string };
  /** The names of the meshes that the user tessellates, besides those that the script does. */
  picked?: string[];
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
  densities: Record<
    DensityName,
    Pick<Settings, 'density' | 'partitioning' | 'cull' | 'coarsenBack' | 'restDensity'>
  >;
  /** Phong's and PN's. */
  smoothingStrength: number;
  /** What it lacks is the library's default. */
  subdivision?: Omit<Extract<Smoothing, { method: 'catmull-clark' }>, 'method'>;
  /** The edges that the user has given a sharpness, by the index of their part. */
  creases?: Record<string, CreaseEdit[]>;
  showCage?: boolean;
  parallaxLayers: number;
  /** Its length is in world units. */
  poke: { length: number; target: 'input' | 'tessellated' };
  /** The displacement's options. Stored projects fix this name. */
  relief: DisplacementOptions;
  maps: MapChoices;
  /** The files of the link that it came from, until the user has opened them. */
  awaited?: AwaitedFile[];
  /** For the whole scene. */
  maxTriangles: number;
  maxFactor: number;
  /** Adaptive density's own, while `maxFactor` is the hardware's 64. */
  adaptiveMaxFactor?: number;
  /** Whether hooks' time and the script's movements run. */
  playing: boolean;
  /** Which of an opened model's animations plays, from 1. 0 is its rest pose. */
  animation?: number;
  /** For trails. 0 is never. */
  refillSeconds: number;
}

/** The part of the document that carries over into the next project. */
export type ViewChoices = Pick<EditorDocument, 'comparedMode' | 'split' | 'splitPosition' | 'debugView'>;

export const defaultViewChoices: ViewChoices = {
  comparedMode: 'normal-map',
  split: false,
  splitPosition: 0.5,
  debugView: 'shaded',
};
