import type { MeshCreationOptions } from '@babylonjs/core/Meshes/mesh.js';
import type { Node } from '@babylonjs/core/node.js';
import { IndirectMesh, type DrawBuffers } from './indirect-mesh.ts';
import type { TessellatedMesh } from './tessellated-mesh.ts';

/** The second argument of `Mesh.clone`. */
export type CloneParent = Node | MeshCreationOptions | null;

/** Draws another mesh's generated surface, with a transform and a material of its own, for as long as that lives. */
export class Replica extends IndirectMesh {
  readonly currentLines = (): DrawBuffers => this.owner.currentLines();
  readonly makesLines = (): boolean => this.owner.makesLines();
  readonly surface: IndirectMesh['surface'];

  constructor(
    name: string,
    readonly owner: TessellatedMesh,
    parent: CloneParent,
  ) {
    super(
      name,
      owner.getScene(),
      parent && !('getScene' in parent) ? (parent.parent ?? null) : parent,
      owner.subMeshes.map(({ materialIndex }) => materialIndex),
    );
    this.surface = owner.surface;
    const { material, sideOrientation, receiveShadows, layerMask, renderingGroupId } = owner;
    Object.assign(this, { material, sideOrientation, receiveShadows, layerMask, renderingGroupId });
    this.doNotSerialize = true;
    const observers = [
      owner.onOutputObservable.add(() => this.drawLike(owner)),
      owner.onDisposeObservable.add(() => this.dispose()),
    ];
    owner.replicas.add(this);
    this.onDisposeObservable.addOnce(() => {
      // Removed at once, an observer would make its observable skip the next one.
      for (const observer of observers) observer.remove(true);
      owner.replicas.delete(this);
    });
    this.drawLike(owner);
  }

  override isVerticesDataPresent(kind: string): boolean {
    return kind === 'normal' && this.owner
      ? this.owner.isVerticesDataPresent(kind)
      : super.isVerticesDataPresent(kind);
  }

  override clone(name = this.name, parent: CloneParent = this.parent): Replica {
    return new Replica(name, this.owner, parent);
  }
}
