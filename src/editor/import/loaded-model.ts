import type { AssetContainer } from '@babylonjs/core/assetContainer.js';
import type { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { imageSize } from 'image-size';
import { checkPixels } from '../../io/limits.ts';
import type { ReadReport } from '../../io/read/files.ts';
import type { Space } from '../../model/units.ts';

/** What both loaders give. */
export interface LoadedModel extends ReadReport {
  /** Not yet in the scene. Its first mesh is an empty root, whose space is glTF's; the others are triangle lists. */
  container: AssetContainer;
  /** The file's unit and up axis. */
  space: Space;
  /** How the file was turned to put Y up, if it was. */
  uprightFromFile?: Matrix;
  /** As in the `Geometry` of its only mesh. */
  quads?: Uint32Array;
}

/** Enough for a JPEG whose size follows its thumbnail and colour profile. */
const HEADER_BYTES = 1_500_000;

function sizeOf(header: Uint8Array): { width: number; height: number } {
  try {
    return imageSize(header);
  } catch {
    // The decoder will say that it is broken.
    return { width: 0, height: 0 };
  }
}

/** Refuses a model's texture from its header, before it is decoded. */
export async function checkTexture(scene: Scene, name: string, image: Blob): Promise<void> {
  const { width, height } = sizeOf(new Uint8Array(await image.slice(0, HEADER_BYTES).arrayBuffer()));
  const { maxTextureSize } = scene.getEngine().getCaps();
  try {
    checkPixels(width, height);
    if (Math.max(width, height) > maxTextureSize)
      throw new Error(`it is ${width} × ${height}, and this device takes ${maxTextureSize} a side.`);
  } catch (cause) {
    throw new Error(`its texture ${name} is too large: ${(cause as Error).message}`, { cause });
  }
}
