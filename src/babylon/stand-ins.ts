import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { IndirectMesh } from './indirect-mesh.ts';
import { membershipsIn } from './memberships.ts';
import { Replica } from './replica.ts';
import { StandIn } from './stand-in.ts';
import type { TessellatedMesh } from './tessellated-mesh.ts';

/** Gives a source, and each of its instances and new clones, a stand-in that draws the one tessellation. */
export class StandIns {
  private readonly bySource = new Map<AbstractMesh, StandIn>();

  constructor(
    private readonly source: Mesh,
    private readonly owner: TessellatedMesh,
  ) {
    this.add(source, owner);
    // A clone that gets a tessellation of its own no longer draws its original's.
    for (const mesh of [...this.bySource.get(source)!.hidden.standIns])
      if (mesh instanceof Replica) mesh.dispose();
  }

  follow(): void {
    for (const instance of this.source.instances) {
      if (!this.bySource.has(instance))
        this.add(instance, new Replica(`${instance.name} (tessellated)`, this.owner, instance));
    }
    const memberships = membershipsIn(this.owner.getScene());
    for (const standIn of this.bySource.values()) standIn.follow(memberships);
  }

  private add(source: AbstractMesh, mesh: IndirectMesh): void {
    const standIn = new StandIn(source, mesh);
    this.bySource.set(source, standIn);
    const observers = [
      // It may be disposed without its children.
      source.onDisposeObservable.add(() => mesh.dispose()),
      source.onClonedObservable.add((node) => {
        const clone = node as AbstractMesh;
        clone.isVisible = standIn.hidden.isVisible;
        const copy = clone.getChildren().find((child) => (child as Replica).owner === this.owner);
        if (copy) this.add(clone, copy as Replica);
      }),
    ];
    mesh.onDisposeObservable.addOnce(() => {
      for (const observer of observers) observer.remove(true);
      this.bySource.delete(source);
    });
  }
}
