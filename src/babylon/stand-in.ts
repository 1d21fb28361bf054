import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';

const followed = [
  'material',
  'sideOrientation',
  'layerMask',
  'receiveShadows',
  'renderingGroupId',
  'visibility',
  'alphaIndex',
  'applyFog',
  'useVertexColors',
  'hasVertexAlpha',
] as const;

const hidden = new WeakMap<Mesh, { standIns: number; wasVisible: boolean }>();

/** The lists by which lights and render targets choose their meshes. */
function listsOf(source: Mesh): (AbstractMesh[] | null | undefined)[] {
  return source
    .getScene()
    .lights.flatMap((light) => [
      light.includedOnlyMeshes,
      light.excludedMeshes,
      ...[...(light.getShadowGenerators()?.values() ?? [])].map(
        (generator) => generator.getShadowMap()?.renderList,
      ),
    ]);
}

/** Hides a source mesh, and gives another its looks and its place in the scene's lists. */
export class StandIn {
  private readonly copied = new Map<string, unknown>();

  constructor(
    private readonly source: Mesh,
    private readonly mesh: Mesh,
  ) {
    const state = hidden.get(source) ?? { standIns: 0, wasVisible: source.isVisible };
    hidden.set(source, state);
    state.standIns++;
    source.isVisible = false;
    mesh.isVisible = state.wasVisible;
    mesh.doNotSerialize = true;
    mesh.onDisposeObservable.addOnce(() => {
      if (--state.standIns > 0) return;
      hidden.delete(source);
      source.isVisible = state.wasVisible;
    });
    for (const list of listsOf(source)) if (list?.includes(source)) list.push(mesh);
    this.follow();
  }

  /** Copies what has changed on the source, and so leaves alone what was set on the stand-in itself. */
  follow(): void {
    for (const key of followed) {
      const value = this.source[key];
      if (this.copied.has(key) && this.copied.get(key) === value) continue;
      this.copied.set(key, value);
      Object.assign(this.mesh, { [key]: value });
    }
  }
}
