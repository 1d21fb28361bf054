import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';

const SKIN_KINDS = ['matricesIndices', 'matricesWeights', 'matricesIndicesExtra', 'matricesWeightsExtra'];

/** Makes a copy follow its source's skeleton and morph targets. `copy` lays values out for the copy's vertices. */
export function moveLike(
  mesh: Mesh,
  source: Mesh,
  copy: (values: Float32Array | undefined, width: number) => Float32Array | undefined,
): void {
  const copied = (values: ArrayLike<number> | null, width: number): Float32Array | null =>
    values && copy(Float32Array.from(values), width)!;
  for (const kind of SKIN_KINDS) {
    const values = copied(source.getVerticesData(kind), 4);
    if (values) mesh.setVerticesData(kind, values);
  }
  mesh.skeleton = source.skeleton;

  const theirs = source.morphTargetManager;
  if (!theirs) return;
  const manager = new MorphTargetManager(mesh.getScene());
  manager.areUpdatesFrozen = true;
  for (let index = 0; index < theirs.numTargets; index++) {
    const own = theirs.getTarget(index);
    const target = new MorphTarget(own.name, own.influence, mesh.getScene());
    target.setPositions(copied(own.getPositions(), 3));
    target.setNormals(copied(own.getNormals(), 3));
    manager.addTarget(target);
    const observer = own.onInfluenceChanged.add(() => (target.influence = own.influence));
    mesh.onDisposeObservable.addOnce(() => observer.remove());
  }
  manager.areUpdatesFrozen = false;
  mesh.morphTargetManager = manager;
  mesh.onDisposeObservable.addOnce(() => manager.dispose());
}
