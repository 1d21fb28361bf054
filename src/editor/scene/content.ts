import type { AnimationGroup } from '@babylonjs/core/Animations/animationGroup.js';
import type { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { ScriptResources } from '../scripting/script-resources.ts';
import type { Stage } from './stage/stage.ts';
import type { HookProgram, SourceOptions, TessellatedMesh, Trail } from '../../babylon/index.ts';
import type { Space } from '../../model/units.ts';
import type { MeshInputs } from '../../io/project/mesh-settings.ts';
import type { CameraPose, DisplacementOptions } from '../../io/project/document.ts';
import type { Framing, Look, ModeDefaults } from '../state/example.ts';
import type { ModeName } from '../../io/project/modes.ts';

/** One mesh that is tessellated. */
export interface Part extends MeshInputs, SourceOptions {
  mesh: Mesh;
  /** The user has chosen it in the panel, and the script makes it only after `createScene` has returned. */
  isLate?: boolean;
  trail?: Trail;
  /** Local density follows this node. */
  densityCenter?: TransformNode;
}

/** What a script starts from: an example's settings, or an opened model and settings that suit it. */
export interface SceneInput {
  example?: string;
  title: string;
  caption: string;
  /** The model was made from an elevation file. As an example's do, its textures belong to its heights. */
  isTerrain?: boolean;
  /** The scene that the model was read into, which ends with it. */
  scene?: Scene;
  /** The model's meshes. */
  parts: Part[];
  mode: ModeName;
  defaults: ModeDefaults;
  /** The starting displacement. An example's normal maps are made for its scale. */
  displacement: DisplacementOptions;
  /** The scale to start with, where thin walls or the mid level need a lower one than that. */
  startingHeight?: number;
  framing?: Framing;
  look?: Look;
  /** A dense model needs a larger budget than the usual one. */
  leastBudget?: number;
  /** An opened model's, at rest. */
  animations?: AnimationGroup[];
  /** From the editor's left-handed world to the opened file's own units and axes, right-handed. It mirrors. */
  fileFromWorld: Matrix;
  /** The unit and up axis of the space that `fileFromWorld` leads to, where a file gives them. */
  space?: Space;
  /** The same, but with Y up whatever the file had, as glTF requires. */
  gltfFromWorld: Matrix;
  /** What an opened model was read from, unzipped, the model itself first. */
  files?: File[];
  dispose(): void;
}

/** An opened model, which brings its own camera and lighting. */
export interface Model extends SceneInput {
  framing: Framing;
  look: Look;
}

/** What a script has made of its input. Its parts are the meshes that the script tessellated. */
export interface SceneContent extends SceneInput {
  /** Each run has a scene of its own. */
  scene: Scene;
  /** The editor's sun and sky. A `createScene` script brings its own. */
  stage?: Stage;
  /** A `createScene` script made it, and is no longer its example's. */
  isOwnScene?: boolean;
  /** Where the script put the camera. */
  startingPose?: CameraPose;
  /** The diagonal of what a `createScene` script first tessellated. */
  size?: number;
  /** Whether the field of view may widen in a narrow window. */
  fitsFov: boolean;
  /** A user's own scene may change in ways that the editor cannot see. */
  drawsAlways: boolean;
  /** What the user should know of this run. */
  notes: string[];
  /** The names of the project's files that the script has loaded itself. */
  loadedFiles: Set<string>;
  run: ScriptResources;
  /** The tessellations that the script made, one for each part. */
  surfaces: TessellatedMesh[];
  /** Gives the index of a part that a callback of the script has tessellated. A part that is gone may have had it before. */
  onPartAdded: Observable<number>;
  /** Tiles, and parts with clones or instances, have no fixed share of the budget, since their need depends on what is near. */
  sharesBudget: boolean;
  /** The Shader tab's. */
  hooks?: HookProgram;
  /** In seconds, as hooks see it. */
  time: number;
  /** Whether the script wants frames without end. */
  moves(): boolean;
  advance(seconds: number): void;
}

/** The hooks whose parameters the panel shows: the Shader tab's, or else the script's own. */
export const shownHooks = ({ hooks, parts, stage }: SceneContent): HookProgram | undefined =>
  hooks ?? (stage ? undefined : parts.find(({ scripted }) => scripted?.hooks)?.scripted!.hooks!.program);
