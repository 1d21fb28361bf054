/** The meshes of a script's scene that the user tessellates from the panel. */
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { tessellatableUnder } from '../../babylon/mesh/source-data.ts';

/** By their names, numbered where several have the same. The editor's own meshes are left out. */
export function pickableMeshes(scene: Scene): Map<string, Mesh> {
  const tessellatable = new Set(scene.rootNodes.flatMap(tessellatableUnder));
  const meshes = new Map<string, Mesh>();
  const counts = new Map<string, number>();
  for (const mesh of scene.meshes) {
    if (!(mesh instanceof Mesh) || !tessellatable.has(mesh) || mesh.reservedDataStore?.hidden) continue;
    const name = mesh.name || 'Unnamed';
    const count = counts.set(name, (counts.get(name) ?? 0) + 1).get(name)!;
    meshes.set(count === 1 ? name : `${name} (${count})`, mesh);
  }
  return meshes;
}
