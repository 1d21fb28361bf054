import { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { findMaterials } from '../../io/read/mesh-materials.ts';
import type { LoadedModel } from './loaded-model.ts';
import { writeGeometry } from './mesh-geometry.ts';
import { addMaterials } from './mtl-materials.ts';
import type { Tasks } from './tasks.ts';

/** Loads an OBJ, STL, PLY or 3MF into the same shape that a glTF takes. */
export async function loadMeshFile(
  scene: Scene,
  model: File,
  others: File[],
  tasks: Tasks,
): Promise<LoadedModel> {
  const parsed = await tasks.parseMeshFile(model);
  const geometry = await tasks.prepareGeometry(parsed.geometry);
  const { materials, ...report } = await findMaterials(parsed, model, others);

  const container = new AssetContainer(scene);
  try {
    const unreadable = await addMaterials(container, materials, tasks);
    const root = new Mesh('__root__', scene);
    root.scaling.x = -1;
    const mesh = new Mesh(model.name, scene, root);
    container.meshes.push(root, mesh);
    mesh.sideOrientation = Material.ClockWiseSideOrientation;
    if (parsed.up === 'z') mesh.rotation.x = -Math.PI / 2;
    writeGeometry(mesh, geometry, [...container.materials], container);
    container.removeAllFromScene();
    return {
      container,
      space: { unit: parsed.unit, up: parsed.up },
      uprightFromFile: Matrix.RotationX(mesh.rotation.x),
      quads: geometry.quads,
      ...report,
      omitted: [...report.omitted, ...unreadable],
    };
  } catch (error) {
    container.dispose();
    throw error;
  }
}
