import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';

/** Babylon does not say when sub-meshes change, and applications edit them in place. */
export class SubMeshRanges {
  private readonly numbers: number[] = [];
  private differs = false;

  constructor(private readonly mesh: Mesh) {
    this.update();
  }

  /** Returns whether they have changed since the last call. */
  update(): boolean {
    const { subMeshes, isUnIndexed } = this.mesh;
    const count = subMeshes?.length ?? 0;
    this.differs = this.numbers.length !== 3 * count;
    if (this.differs) this.numbers.length = 3 * count;
    for (let i = 0; i < count; i++) {
      const subMesh = subMeshes[i];
      this.put(3 * i, isUnIndexed ? subMesh.verticesStart : subMesh.indexStart);
      this.put(3 * i + 1, isUnIndexed ? subMesh.verticesCount : subMesh.indexCount);
      this.put(3 * i + 2, subMesh.materialIndex);
    }
    return this.differs;
  }

  private put(at: number, value: number): void {
    this.differs ||= this.numbers[at] !== value;
    this.numbers[at] = value;
  }
}
