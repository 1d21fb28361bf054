/** What a GLB from the editor needs besides its settings. */
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Node } from '@babylonjs/core/node.js';
import type { Density, Displacement, Layer, Settings } from '../../core/types.ts';

export const PRIMITIVE = /_primitive(\d+)$/;

/** Makes the first of a node's primitives, which share their vertices, draw them all. Only so do their borders close. */
export function joinPrimitives(node: Node): void {
  const primitives = node.getChildren(
    (child): child is Mesh => child instanceof Mesh && PRIMITIVE.test(child.name),
  );
  if (primitives.length < 2) return;
  const [mesh, ...others] = primitives;
  const lists = primitives.map((primitive) => primitive.getIndices()!);
  const indices = new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
  const starts = [0];
  lists.forEach((list, group) => {
    indices.set(list, starts[group]);
    starts.push(starts[group] + list.length);
  });
  mesh.setIndices(indices, mesh.getTotalVertices());
  mesh.releaseSubMeshes();
  lists.forEach(
    ({ length }, group) => new SubMesh(group, 0, mesh.getTotalVertices(), starts[group], length, mesh),
  );
  const material = new MultiMaterial(node.name, mesh.getScene());
  material.subMaterials = primitives.map((primitive) => primitive.material);
  mesh.material = material;
  for (const other of others) other.dispose();
}

function movedDensity(density: Density, move: Matrix, size: number): Density {
  if (density.mode === 'distance')
    return { ...density, minDistance: size * density.minDistance, maxDistance: size * density.maxDistance };
  if (density.mode !== 'local') return density;
  const center = Vector3.TransformCoordinates(Vector3.FromArray(density.center), move).asArray();
  return {
    ...density,
    center,
    innerRadius: size * density.innerRadius,
    outerRadius: size * density.outerRadius,
  };
}

function scaledDisplacement(displacement: Displacement | undefined, size: number): Displacement | undefined {
  if (displacement?.units !== 'world') return displacement;
  const scaled = <Part extends Layer>(part: Part): Part => ({
    ...part,
    scale: size * part.scale,
    ...(part.mapping === 'triplanar' && { tiling: (part.tiling ?? [1, 1]).map((tiles) => tiles / size) }),
    ...(part.byHeight && { byHeight: part.byHeight.map((height) => size * height) }),
  });
  return { ...scaled(displacement), layers: displacement.layers?.map(scaled) };
}

/** Takes the world lengths and places in settings from where a mesh was, `world`, to where it is now. */
export function movedWith(mesh: Mesh, world: number[], settings: Settings): Settings {
  const move = Matrix.FromArray(world).invert().multiply(mesh.computeWorldMatrix(true));
  if (move.m.every((value, at) => Math.abs(value - Matrix.IdentityReadOnly.m[at]) < 1e-5)) return settings;
  const size = Math.cbrt(Math.abs(move.determinant())) || 1;
  return {
    ...settings,
    density: movedDensity(settings.density, move, size),
    displacement: scaledDisplacement(settings.displacement, size),
    groups: settings.groups?.map(
      (group) => group && { displacement: scaledDisplacement(group.displacement, size) },
    ),
  };
}
