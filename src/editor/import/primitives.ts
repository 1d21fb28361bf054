/** Babylon makes a mesh of each glTF primitive. Only as one mesh do their borders stay closed. */
import type { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { checkGeometry } from '../../model/geometry.ts';
import { concatenate, withInstances } from '../../model/primitives.ts';
import { readGeometry, takeInstances, TOPOLOGIES, writeGeometry } from './mesh-geometry.ts';
import type { Tasks } from './tasks.ts';

function byNode(meshes: Mesh[]): Mesh[][] {
  const nodes = new Map<unknown, Mesh[]>();
  for (const mesh of meshes) {
    const isPrimitive =
      mesh.name.startsWith(`${mesh.parent?.name}_primitive`) &&
      mesh.getChildren().length === 0 &&
      mesh.getWorldMatrix().equals(mesh.parent!.getWorldMatrix());
    const node = isPrimitive ? mesh.parent : mesh;
    if (!nodes.has(node)) nodes.set(node, []);
    nodes.get(node)!.push(mesh);
  }
  return [...nodes.values()];
}

const targetCount = (mesh: Mesh): number => mesh.morphTargetManager?.numTargets ?? 0;

/** Leaves a mesh's node, which may have children, but not its geometry or what animates its morph targets. */
function empty(mesh: Mesh, container: AssetContainer): void {
  const morphs = mesh.morphTargetManager;
  const targets = Array.from({ length: targetCount(mesh) }, (_, index) => morphs!.getTarget(index));
  for (const group of container.animationGroups) {
    const unused = group.targetedAnimations.filter(({ target }) => targets.includes(target));
    for (const { animation } of unused) group.removeTargetedAnimation(animation);
  }
  mesh.morphTargetManager = null;
  morphs?.dispose();
  if (mesh.getChildren().length === 0) mesh.dispose();
  else mesh.geometry?.releaseForMesh(mesh, true);
}

/** Makes each node one indexed triangle list with normals. Says whether points or lines were left out, and how many triangles were turned. */
export async function mergePrimitives(
  container: AssetContainer,
  tasks: Tasks,
): Promise<{ hasOthers: boolean; turned: number }> {
  const all = container.meshes.filter(
    (mesh): mesh is Mesh => mesh instanceof Mesh && mesh.getTotalVertices() > 0,
  );
  const surfaces = all.filter((mesh) => TOPOLOGIES[mesh.material!.fillMode]);
  // Primitives may share buffers and materials, so all are read before any changes.
  const geometries = new Map(surfaces.map((mesh) => [mesh, readGeometry(mesh)]));
  const meshes = surfaces.filter((mesh) => geometries.get(mesh)!.indices.length > 0);
  if (meshes.length === 0) throw new Error('it has no faces.');
  for (const mesh of meshes) {
    checkGeometry(geometries.get(mesh)!);
    mesh.computeWorldMatrix(true);
    mesh.material!.fillMode = Material.TriangleFillMode;
  }
  const { min, max } = Mesh.MinMax(meshes);

  const kept = new Set<Mesh>();
  let turned = 0;
  for (const primitives of byNode(meshes)) {
    const host = primitives.reduce((best, mesh) => (targetCount(mesh) > targetCount(best) ? mesh : best));
    const merged = concatenate(
      primitives.map((mesh) => withInstances(geometries.get(mesh)!, takeInstances(mesh))),
    );
    const unit = Math.cbrt(Math.abs(host.getWorldMatrix().determinant()));
    const oriented = await tasks.faceOutward(merged);
    turned += oriented.turned;
    const geometry = await tasks.prepareGeometry(oriented.geometry, Vector3.Distance(min, max) / unit);
    if (primitives.length > 1) host.name = host.parent!.name;
    host.hasVertexAlpha = primitives.some((mesh) => mesh.hasVertexAlpha);
    writeGeometry(
      host,
      geometry,
      primitives.map((mesh) => mesh.material!),
      container,
    );
    kept.add(host);
  }
  for (const mesh of all) if (!kept.has(mesh)) empty(mesh, container);
  return { hasOthers: surfaces.length < all.length, turned };
}
