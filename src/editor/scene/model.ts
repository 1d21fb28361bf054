import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { Vec3 } from '../../io/project/document.ts';
import { MAX_FACTOR, numberSpecs } from '../../core/settings/specs.ts';
import { MODEL_DIAGONAL as DIAGONAL, startingMidLevel } from '../../io/project/world.ts';
import type { LoadedModel } from '../import/loaded-model.ts';
import { cageOptions } from '../import/mesh-geometry.ts';
import { frameModel } from './stage/framing.ts';
import type { Quality } from '../state/example.ts';
import type { Model } from './content.ts';

const DISPLACEMENT_SCALE = 0.04;

/** Room for poke, which triples the triangles, or else for some tessellation. */
const leastBudget = (patches: number): number => Math.max(Math.min(3 * patches, 6_000_000), 2 * patches);

function worldBounds(meshes: Mesh[]): { min: Vector3; max: Vector3 } {
  for (const mesh of meshes) mesh.computeWorldMatrix(true);
  return Mesh.MinMax(meshes);
}

const patchesOf = (meshes: Mesh[]): number =>
  meshes.reduce((sum, mesh) => sum + mesh.getTotalIndices() / 3, 0);

/** The settings to start from, for meshes of this diagonal whose centre is at this distance from the camera. */
export function fitTo(
  meshes: Mesh[],
  { size, center: [x, y, z], distance }: { size: number; center: Vec3; distance: number },
  quality: Quality,
): Pick<Model, 'defaults' | 'displacement' | 'leastBudget'> {
  const patches = patchesOf(meshes);
  // A patch becomes about 1.5 factor² triangles.
  const triangles = quality === 'low' ? 120_000 : 1_000_000;
  const factor = Math.min(Math.max(Math.round(Math.sqrt(triangles / (1.5 * patches))), 2), MAX_FACTOR);
  const share = (length: number): number => Number(((length * size) / DIAGONAL).toPrecision(2));
  return {
    defaults: {
      fixed: { factor },
      distance: { factor, minDistance: Math.max(distance - size / 4, 0), maxDistance: distance + size },
      edge: { pixels: quality === 'low' ? 6 : 4 },
      phong: { strength: numberSpecs.strength.default },
      local: { factor, center: [x, y, z], innerRadius: size / 16, outerRadius: size / 5 },
      // About as long as a patch is wide.
      poke: { length: share(Math.min(DIAGONAL / Math.sqrt(patches), 0.3)), target: 'input', factor: 2 },
    },
    displacement: { scale: share(DISPLACEMENT_SCALE), midLevel: 0.5, wrap: 'repeat', normals: 'base' },
    leastBudget: leastBudget(patches),
  };
}

/** Reads a model into a scene of its own, which ends with it. Without a model, the scene ends at once. */
export async function inNewScene<Read extends { model?: Model }>(
  engine: AbstractEngine,
  read: (scene: Scene) => Promise<Read>,
): Promise<Read> {
  const scene = new Scene(engine);
  const result = await read(scene).catch((error: unknown) => {
    scene.dispose();
    throw error;
  });
  if (result.model)
    Object.assign(result.model, { scene, dispose: () => scene.isDisposed || scene.dispose() });
  else scene.dispose();
  return result;
}

/** Puts a loaded model into the scene, in its rest pose. The scene owns the container. */
export function adoptModel(
  { container, space, uprightFromFile, quads, used }: LoadedModel,
  file: File,
  quality: Quality,
): Model {
  const title = file.name;
  const meshes = container.meshes.filter(
    (mesh): mesh is Mesh => mesh instanceof Mesh && mesh.getTotalVertices() > 0,
  );
  for (const skeleton of container.skeletons) skeleton.prepare(true);
  for (const mesh of meshes) mesh.refreshBoundingInfo({ applySkeleton: true, applyMorph: true });
  const original = worldBounds(meshes);
  const size = Vector3.Distance(original.min, original.max);
  if (!(size > 0 && size < Infinity)) {
    container.dispose();
    throw new Error('its positions have no finite size.');
  }

  container.addAllToScene();
  const root = new TransformNode(title, container.scene);
  root.scaling.setAll(DIAGONAL / size);
  // A glTF faces +Z, and the camera looks along it.
  root.rotation.y = Math.PI;
  root.position = Vector3.Center(original.min, original.max)
    .multiplyByFloats(1, -1, 1)
    .scale(DIAGONAL / size);
  for (const node of container.meshes) node.parent ??= root;

  const { min, max } = worldBounds(meshes);
  // A little more than the displacement reaches, or a black height map would sink a plane into the floor.
  const padding = new Vector3().setAll(0.6 * DISPLACEMENT_SCALE);
  const { framing, look } = frameModel(min.subtract(padding).asArray(), max.add(padding).asArray());
  const gltfFromWorld = Matrix.Invert(container.meshes[0].computeWorldMatrix(true));
  const patches = patchesOf(meshes);
  const fitted = fitTo(
    meshes,
    { size: DIAGONAL, center: [0, DIAGONAL / 4, 0], distance: framing.radius },
    quality,
  );
  return {
    ...fitted,
    title,
    caption: 'Drop a height image to displace this model.',
    parts: meshes.map((mesh) => ({
      mesh,
      quads,
      ...cageOptions.get(mesh),
      share: patchesOf([mesh]) / patches,
      unit: Math.cbrt(Math.abs(mesh.getWorldMatrix().determinant())) || 1,
    })),
    mode: 'phong',
    displacement: { ...fitted.displacement, midLevel: startingMidLevel(space?.up) },
    // The base of a part is masked and checked from below.
    framing: { ...framing, maxBeta: Math.PI - 0.05 },
    look,
    animations: container.animationGroups,
    files: [file, ...used],
    space,
    fileFromWorld: gltfFromWorld.multiply(Matrix.Invert(uprightFromFile ?? Matrix.Identity())),
    gltfFromWorld,
    dispose: () => {
      root.dispose(false, true);
      container.dispose();
    },
  };
}
