/** Moves geometry between Babylon's meshes and plain arrays. */
import { Geometry as BabylonGeometry } from '@babylonjs/core/Meshes/geometry.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import type { AssetContainer } from '@babylonjs/core/assetContainer.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { SourceOptions } from '../../babylon/index.ts';
import type { MeshData } from '../../core/types.ts';
import { resized, type Geometry } from '../../model/geometry.ts';
import { meshOf } from '../../model/prepare.ts';
import { triangleList, type Instance } from '../../model/primitives.ts';

/** By a material's fill mode. */
export const TOPOLOGIES: Record<number, 'list' | 'strip' | 'fan' | undefined> = {
  [Material.TriangleFillMode]: 'list',
  [Material.TriangleStripDrawMode]: 'strip',
  [Material.TriangleFanDrawMode]: 'fan',
};

const WIDTHS: Record<string, number> = { position: 3, normal: 3, tangent: 4, color: 4, uv: 2, uv2: 2 };
const MORPHED = [
  { kind: 'position', name: 'Positions', width: 3 },
  { kind: 'normal', name: 'Normals', width: 3 },
  { kind: 'tangent', name: 'Tangents', width: 3 },
  { kind: 'uv', name: 'UVs', width: 2 },
  { kind: 'uv2', name: 'UV2s', width: 2 },
  { kind: 'color', name: 'Colors', width: 4 },
] as const;

/** What Subdivision needs to know of a mesh that `writeGeometry` filled, and a Babylon mesh cannot hold. */
export const cageOptions = new WeakMap<Mesh, SourceOptions>();

/** Only a mesh with no other attributes is refined, and so has a cage apart. */
function dataOf(cage: Geometry): MeshData {
  const { positions, normals, colors, indices, groupSizes } = meshOf('', cage, []);
  return { positions, normals, colors, indices, groupSizes };
}

function indicesOf(mesh: Mesh): Uint32Array {
  const given = mesh.isUnIndexed ? null : mesh.getIndices();
  const run = given?.length
    ? new Uint32Array(given)
    : new Uint32Array(mesh.getTotalVertices()).map((_, i) => i);
  return triangleList(run, TOPOLOGIES[mesh.material!.fillMode]!);
}

/** A morph target becomes attributes such as `0:position`, which hold its offsets. */
export function readGeometry(mesh: Mesh): Geometry {
  const attributes = {} as Geometry['attributes'];
  for (const kind of mesh.getVerticesDataKinds()) {
    if (mesh.getVertexBuffer(kind)!.getIsInstanced()) continue;
    const stored = {
      width: mesh.getVertexBuffer(kind)!.getSize(),
      values: new Float32Array(mesh.getVerticesData(kind)!),
    };
    const width = WIDTHS[kind] ?? stored.width;
    attributes[kind] = { width, values: resized(stored, width) };
  }
  for (let target = 0; target < (mesh.morphTargetManager?.numTargets ?? 0); target++) {
    for (const { kind, name, width } of MORPHED) {
      const values = mesh.morphTargetManager!.getTarget(target)[`get${name}`]();
      if (!values || !attributes[kind]) continue;
      attributes[`${target}:${kind}`] = {
        width,
        values: resized(attributes[kind], width).map((base, i) => values[i] - base),
      };
    }
  }
  const indices = indicesOf(mesh);
  return { attributes, indices, groupSizes: [indices.length / 3] };
}

/** Takes a mesh's thin instances from it. */
export function takeInstances(mesh: Mesh): Instance[] {
  if (!mesh.hasThinInstances) return [];
  const buffer = mesh.getVertexBuffer('instanceColor');
  const colors = buffer && resized({ width: buffer.getSize(), values: buffer.getData() as Float32Array }, 4);
  const instances = mesh.thinInstanceGetWorldMatrices().map(({ m }, index) => ({
    matrix: Array.from(m),
    color: colors?.subarray(4 * index, 4 * index + 4),
  }));
  mesh.thinInstanceSetBuffer('color', null);
  mesh.thinInstanceSetBuffer('matrix', null);
  return instances;
}

/** Replaces a mesh's geometry, and gives each group its material. */
export function writeGeometry(
  mesh: Mesh,
  { attributes, indices, groupSizes, ...faces }: Geometry,
  materials: Material[],
  container: AssetContainer,
): void {
  const { scene } = container;
  const { polygonSizes, creases } = faces.cage ?? faces;
  const cage = faces.cage && dataOf(faces.cage);
  cageOptions.set(mesh, { faceSizes: polygonSizes, creases, cage });
  const morphs = mesh.morphTargetManager;
  mesh.morphTargetManager = null;
  const geometry = new BabylonGeometry(BabylonGeometry.RandomId(), scene);
  for (const [kind, stored] of Object.entries(attributes)) {
    const width = WIDTHS[kind] ?? stored.width;
    if (!kind.includes(':')) geometry.setVerticesData(kind, resized(stored, width), false, width);
  }
  const vertexCount = attributes.position.values.length / 3;
  geometry.setIndices(indices, vertexCount);
  mesh.isUnIndexed = false;
  geometry.applyToMesh(mesh);

  if (morphs) {
    morphs.areUpdatesFrozen = true;
    for (let target = 0; target < morphs.numTargets; target++) {
      for (const { kind, name, width } of MORPHED) {
        const offsets = attributes[`${target}:${kind}`]?.values;
        const values =
          offsets && attributes[kind] && resized(attributes[kind], width).map((base, i) => base + offsets[i]);
        morphs.getTarget(target)[`set${name}`](values ?? null);
      }
    }
    morphs.areUpdatesFrozen = false;
    morphs.synchronize();
    mesh.morphTargetManager = morphs;
  }

  mesh.releaseSubMeshes();
  let start = 0;
  groupSizes.forEach((size, group) => {
    new SubMesh(group, 0, vertexCount, start, 3 * size, mesh);
    start += 3 * size;
  });

  mesh.material = materials[0];
  if (materials.length === 1) return;
  const multiple = new MultiMaterial(mesh.name, scene);
  multiple.subMaterials = materials;
  scene.removeMultiMaterial(multiple);
  container.multiMaterials.push(multiple);
  mesh.material = multiple;
}
