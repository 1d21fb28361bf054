import type { Scene } from '@babylonjs/core/scene.js';
import { pickableMeshes } from '../scene/picked-meshes.ts';
import type { ScriptLibrary } from './script-library.ts';
import type { ScriptResources } from './script-resources.ts';
import { whileLoading } from './while-loading.ts';

/** Tessellates the meshes that the user has picked in the panel, as a script makes them. */
export class Picks {
  /** The names that have no mesh yet. */
  readonly missing: Set<string>;

  constructor(
    private readonly scene: Scene,
    private readonly library: ScriptLibrary,
    names: string[] = [],
  ) {
    this.missing = new Set(names);
  }

  /** Takes those that are there, or that come with the files which the scene is loading. */
  async takeLoaded(): Promise<void> {
    const { scene, missing } = this;
    await whileLoading(scene, () => [...missing].some((name) => !pickableMeshes(scene).has(name)));
    await this.take();
  }

  /** Takes the rest as they appear, for as long as `isShown`. */
  takeLate(resources: ScriptResources, isShown: () => boolean, onTaken: () => void): void {
    const take = async (): Promise<void> => {
      if (this.missing.size === 0 || !isShown()) return;
      await this.take();
      onTaken();
    };
    resources.listen(this.scene.onNewMeshAddedObservable, () => {
      // The script comes first, as it may be about to tessellate that mesh itself.
      if (this.missing.size > 0) setTimeout(() => take().catch((error: unknown) => resources.report(error)));
    });
  }

  private async take(): Promise<void> {
    for (const [name, mesh] of pickableMeshes(this.scene))
      if (this.missing.delete(name)) await this.library.tessellatePicked(mesh);
  }
}
