import type { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';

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
  'isPickable',
  'thinInstanceEnablePicking',
  'renderOutline',
  'outlineWidth',
  'outlineColor',
  'renderOverlay',
  'overlayColor',
  'overlayAlpha',
];

const hidden = new WeakMap<AbstractMesh, { standIns: number; wasVisible: boolean }>();

/** The lists by which lights, shadow maps, mirrors and other render targets choose their meshes. */
const listsOf = (scene: Scene): AbstractMesh[][] => [
  ...scene.lights.flatMap((light) => [light.includedOnlyMeshes, light.excludedMeshes]),
  ...scene.textures.flatMap((texture) =>
    texture.isRenderTarget ? [(texture as RenderTargetTexture).renderList ?? []] : [],
  ),
];

/** Hides a source mesh, and gives another its looks and its place in the scene's lists. */
export class StandIn {
  private readonly copied = new Map<string, unknown>();
  private readonly joined = new WeakSet<AbstractMesh[]>();

  constructor(
    private readonly source: AbstractMesh,
    private readonly mesh: Mesh,
  ) {
    const state = hidden.get(source) ?? { standIns: 0, wasVisible: source.isVisible };
    hidden.set(source, state);
    state.standIns++;
    source.isVisible = false;
    mesh.isVisible = state.wasVisible;
    mesh.doNotSerialize = true;
    mesh.onDisposeObservable.addOnce(() => {
      for (const list of listsOf(mesh.getScene()))
        if (list.includes(mesh)) list.splice(list.indexOf(mesh), 1);
      if (--state.standIns > 0) return;
      hidden.delete(source);
      source.isVisible = state.wasVisible;
    });
    this.follow();
  }

  /** Copies what has changed on the source, and so leaves alone what was set on the stand-in itself. */
  follow(): void {
    const { source, mesh } = this;
    for (const key of followed) {
      const value: unknown = Reflect.get(source, key);
      if (value === undefined || this.copied.get(key) === value) continue;
      this.copied.set(key, value);
      Reflect.set(mesh, key, value);
    }
    for (const list of listsOf(mesh.getScene())) {
      const member = list.includes(source);
      if (member === this.joined.has(list)) continue;
      if (member) this.joined.add(list);
      else this.joined.delete(list);
      if (member && !list.includes(mesh)) list.push(mesh);
      if (!member && list.includes(mesh)) list.splice(list.indexOf(mesh), 1);
    }
  }
}
