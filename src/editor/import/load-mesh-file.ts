import { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { boundsOf } from '../../core/mesh/weld.ts';
import type { ParsedModel } from '../../model/geometry.ts';
import type { LoadedModel } from './loaded-model.ts';
import { maxEdgeFor, writeGeometry } from './mesh-geometry.ts';
import { loadMaterials } from './mtl-materials.ts';
import type { Tasks } from './tasks.ts';

function remarksOn({ origin, remarks = [] }: ParsedModel): string[] {
  if (!origin) return remarks;
  return [
    `lies too far from its origin for 32-bit positions. It is shown, and exported, with (${origin.join(', ')}) taken from them.`,
    ...remarks,
  ];
}

/** Loads an OBJ, STL or PLY into the same shape that a glTF takes. */
export async function loadMeshFile(
  scene: Scene,
  model: File,
  others: File[],
  tasks: Tasks,
): Promise<LoadedModel> {
  const parsed = await tasks.parse(model);
  const { min, max } = boundsOf(parsed.geometry.attributes.position.values, parsed.geometry.indices);
  const diagonal = Math.hypot(...max.map((value, axis) => value - min[axis]));
  const geometry = await tasks.complete(parsed.geometry, maxEdgeFor(parsed.geometry, diagonal));

  const container = new AssetContainer(scene);
  try {
    const sideFiles = await loadMaterials(container, parsed, model, others);
    const root = new Mesh('__root__', scene);
    root.scaling.x = -1;
    const mesh = new Mesh(model.name, scene, root);
    container.meshes.push(root, mesh);
    mesh.sideOrientation = Material.ClockWiseSideOrientation;
    // Slicers and CAD programs have Z up.
    if (/\.stl$/i.test(model.name)) mesh.rotation.x = -Math.PI / 2;
    writeGeometry(mesh, geometry, [...container.materials], container);
    container.removeAllFromScene();
    return {
      container,
      uprightFromFile: Matrix.RotationX(mesh.rotation.x),
      quads: geometry.quads,
      remarks: remarksOn(parsed),
      ...sideFiles,
      omitted: [...(parsed.omitted ?? []), ...sideFiles.omitted],
    };
  } catch (error) {
    container.dispose();
    throw error;
  }
}
