import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { identity } from '../../core/vector.ts';
import type { Placements } from '../../runtime/copies/buckets.ts';
import { masterOf, thinInstanceCount, thinInstanceMatrices } from '../compat/instancing.ts';

const isShown = (mesh: AbstractMesh): boolean => mesh.isVisible && mesh.isEnabled();

/** Where Babylon may draw a mesh: in its own place, at its instances, or at its thin instances. */
export class MeshPlacements implements Placements {
  count = 0;
  matrices: ArrayLike<number> = [];
  parent: ArrayLike<number> = identity;
  version = 0;
  isThin = false;
  isInstanced = false;
  hasUnknown = false;
  private readonly meshes: AbstractMesh[] = [];
  private readonly worlds: number[] = [];
  private indices?: Map<AbstractMesh, number>;

  constructor(private readonly mesh: Mesh) {}

  /**
   * `self` holds the mesh's own place: it is the mesh, a proxy that has been moved, or nothing where that is turned off.
   * With `isForced`, the mesh counts even if nothing of it is shown.
   */
  update(self: AbstractMesh | undefined, hasInstances: boolean, isForced: boolean): void {
    const { mesh, meshes } = this;
    const master = masterOf(mesh);
    const own = self === mesh ? master : self;
    const isThin = mesh.hasThinInstances && thinInstanceMatrices(mesh) !== undefined;
    let count = 0;
    if (own && isShown(master)) this.put(count++, own);
    if (hasInstances && !isThin)
      for (const instance of master.instances) if (isShown(instance)) this.put(count++, instance);
    if (count === 0 && isForced) this.put(count++, own ?? master);
    if (meshes.length !== count)
      [meshes.length, this.worlds.length, this.indices] = [count, 16 * count, undefined];

    const matrices = isThin ? thinInstanceMatrices(mesh)! : this.worlds;
    if (isThin && count > 0) count = Math.min(thinInstanceCount(mesh), matrices.length / 16);
    if (count !== this.count || matrices !== this.matrices) this.version++;
    this.count = count;
    this.matrices = matrices;
    this.parent = isThin ? this.worlds : identity;
    this.isThin = isThin;
    this.isInstanced = mesh.hasThinInstances || meshes.length > 1 || meshes[0]?.isAnInstance;
    this.hasUnknown = mesh.hasThinInstances && !isThin;
  }

  /** Absent for a mesh that was not shown at the last update. */
  indexOf(mesh: AbstractMesh): number | undefined {
    return (this.indices ??= new Map(this.meshes.map((mesh, index) => [mesh, index]))).get(
      mesh === this.mesh ? masterOf(this.mesh) : mesh,
    );
  }

  private put(index: number, mesh: AbstractMesh): void {
    const { meshes, worlds } = this;
    if (meshes[index] !== mesh) [meshes[index], this.indices] = [mesh, undefined];
    const world = mesh.computeWorldMatrix().m;
    let isSame = true;
    for (let k = 0, at = 16 * index; k < 16; k++, at++) {
      isSame &&= worlds[at] === world[k];
      worlds[at] = world[k];
    }
    if (!isSame) this.version++;
  }
}
