import type { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Node } from '@babylonjs/core/node.js';
import { IndirectMesh, type DrawBuffers } from './internals.ts';
import type { TessellatedMesh } from './tessellated-mesh.ts';

/** Draws another mesh's generated surface, with a transform and a material of its own, for as long as that lives. */
export class Replica extends IndirectMesh {
  readonly currentLines = (): DrawBuffers => this.owner.currentLines();

  constructor(
    name: string,
    private readonly owner: TessellatedMesh,
    parent: Node | null,
  ) {
    super(
      name,
      owner.getScene(),
      parent,
      owner.subMeshes.map(({ materialIndex }) => materialIndex),
    );
    const { material, sideOrientation, receiveShadows, layerMask, renderingGroupId } = owner;
    Object.assign(this, { material, sideOrientation, receiveShadows, layerMask, renderingGroupId });
    this.doNotSerialize = true;
    const observers = [
      owner.onOutputObservable.add(() => this.drawLike(owner)),
      owner.onDisposeObservable.add(() => this.dispose()),
    ];
    this.onDisposeObservable.addOnce(() => observers.forEach((observer) => observer.remove()));
    owner.replicas.add(this);
    this.onDisposeObservable.addOnce(() => owner.replicas.delete(this));
    this.drawLike(owner);
  }

  override intersects(...[ray, , , onlyBounds, world]: Parameters<IndirectMesh['intersects']>): PickingInfo {
    return this.owner.pick(this, ray, onlyBounds, world);
  }

  override isVerticesDataPresent(kind: string): boolean {
    return kind === 'normal' && this.owner
      ? this.owner.isVerticesDataPresent(kind)
      : super.isVerticesDataPresent(kind);
  }

  override clone(name = this.name, parent: Node | null = this.parent): Replica {
    return new Replica(name, this.owner, parent);
  }
}
