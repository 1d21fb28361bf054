import type { AssetContainer } from '@babylonjs/core/assetContainer.js';
import type { Matrix } from '@babylonjs/core/Maths/math.vector.js';

export interface LoadedModel {
  /** Not yet in the scene. Its first mesh is an empty root, whose space is glTF's; the others are triangle lists. */
  container: AssetContainer;
  /** How the file was turned to put Y up, if it was. */
  uprightFromFile?: Matrix;
  /** As in the `Geometry` of its only mesh. */
  quads?: Uint32Array;
  /** The side files that the model refers to. */
  used: File[];
  /** The names of side files that it was loaded without. */
  missing: string[];
  /** What else it was loaded without. */
  omitted: string[];
  /** Further warnings, which continue the file's name. */
  remarks?: string[];
}
