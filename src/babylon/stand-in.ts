import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { hideBehind, type Hidden } from './hiding.ts';
import type { IndirectMesh } from './indirect-mesh.ts';
import { membershipsIn, type Membership } from './memberships.ts';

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
  'enablePointerMoveEvents',
  'alwaysSelectAsActiveMesh',
  'thinInstanceEnablePicking',
  'renderOutline',
  'outlineWidth',
  'outlineColor',
  'renderOverlay',
  'overlayColor',
  'overlayAlpha',
];

/** Hides a source mesh, and gives another its looks and its place in the scene's lists. */
export class StandIn {
  readonly hidden: Hidden;
  private readonly copied = new Map<string, unknown>();
  private readonly joined = new WeakMap<object, unknown>();

  constructor(
    private readonly source: AbstractMesh,
    private readonly mesh: IndirectMesh,
  ) {
    this.hidden = hideBehind(source, mesh);
    mesh.doNotSerialize = true;
    mesh.onDisposeObservable.addOnce(() => {
      for (const membership of membershipsIn(mesh.getScene())) membership.set(mesh);
    });
  }

  /** Copies what has changed on the source, and so leaves alone what was set on the stand-in itself. */
  follow(memberships: Membership[]): void {
    const { source, mesh } = this;
    for (const key of followed) {
      const value: unknown = Reflect.get(source, key);
      if (value === undefined || this.copied.get(key) === value) continue;
      this.copied.set(key, value);
      Reflect.set(mesh, key, value);
    }
    for (const membership of memberships) {
      const entry = membership.entryOf(source);
      if (entry === this.joined.get(membership.key)) continue;
      this.joined.set(membership.key, entry);
      membership.set(mesh, entry ? source : undefined);
    }
  }
}
