import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Replica } from './replica.ts';
import { StandIn } from './stand-in.ts';
import type { TessellatedMesh } from './tessellated-mesh.ts';

/** Gives each instance of a source, present or to come, a stand-in that draws the one tessellation. */
export class Instances {
  private readonly standIns = new Map<AbstractMesh, { replica: Replica; standIn: StandIn }>();

  constructor(
    private readonly source: Mesh,
    private readonly owner: TessellatedMesh,
  ) {}

  follow(): void {
    for (const [instance, { replica }] of this.standIns) {
      if (instance.isDisposed()) replica.dispose();
      if (instance.isDisposed()) this.standIns.delete(instance);
    }
    for (const instance of this.source.instances) {
      if (!this.standIns.has(instance)) {
        const replica = new Replica(`${instance.name} (tessellated)`, this.owner, instance);
        this.standIns.set(instance, { replica, standIn: new StandIn(instance, replica) });
      }
      this.standIns.get(instance)!.standIn.follow();
    }
  }
}
