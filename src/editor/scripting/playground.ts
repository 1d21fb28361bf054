/** The module `playground`, as scripts see it. The code pane shows these comments. */
import type { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Bounds, Settings } from '../../core/types.ts';
import type { Framing, Look } from '../state/example.ts';
import type { ScriptSettings } from '../../io/project/mesh-settings.ts';
import type { SurfaceMaps } from './kit/maps/paint.ts';
import type * as generators from './kit/index.ts';

export interface StageOptions {
  /** The world box that the default camera, light and floor are fitted to. By default, that of the tessellated meshes' sources. */
  bounds?: Bounds;
  /** Changes to the default camera. */
  framing?: Partial<Framing>;
  /** Light, sky and haze in place of the default ones, such as one of `looks`. */
  look?: Look;
}

export interface Kit {
  /** False on a software adapter, which wants smaller maps. */
  highQuality: boolean;
  /** A material whose normal map follows the panel's Height. One tile of the maps covers the length `tileSize`. */
  createMaterial(name: string, maps: SurfaceMaps, tileSize: number): PBRMaterial;
  /** Places the camera, and sets what surrounds the meshes. */
  setStage(options: StageOptions): void;
}

export interface Playground {
  /** It has a camera, a sun and a sky already. Each run has a new one. */
  scene: Scene;
  /** The meshes of the opened model, if there is one. */
  model: Mesh[];
  /** Shapes, maps, materials and the stage. */
  kit: Kit & typeof generators;
  /** The panel's settings and the Shader tab's hooks. What you pass replaces the panel's, which then shows it. */
  settings(own?: ScriptSettings): Settings;
  /** Calls back before each frame, with the time since the last, unless the scene is paused. */
  onFrame(callback: (seconds: number) => void): void;
  /** Calls back when the script's scene ends. */
  onDispose(callback: () => void): void;
}
