import type { Scene } from '@babylonjs/core/scene.js';

/** A script may leave its files loading, and make its meshes or its camera when they arrive. */
export async function whileLoading(scene: Scene, isMissing: () => boolean): Promise<void> {
  while (isMissing() && scene.getWaitingItemsCount() > 0)
    await new Promise((resolve) => setTimeout(resolve, 20));
}
