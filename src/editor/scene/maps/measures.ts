/** What laying maps on a scene needs to know of its meshes. */
import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { extractMinAndMax } from '@babylonjs/core/Maths/math.functions.js';
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Geometry } from '@babylonjs/core/Meshes/geometry.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { meshesOf, tessellationOf } from '../../../babylon/mesh/lookup.ts';
import type { Bounds } from '../../../core/types.ts';
import { boxAround, unionOf } from '../../../model/measure.ts';
import { withoutNoise } from '../../../model/transform.ts';

const SAMPLED_TRIANGLES = 20_000;
const TOLERANCE = 1e-3;

export const hasUvs = (mesh: Mesh): boolean => mesh.isVerticesDataPresent(VertexBuffer.UVKind);

/** Whether a tessellated mesh has instances, thin instances or clones. The compared side's twins are none. */
export function hasCopies(mesh: Mesh): boolean {
  const tessellation = tessellationOf(mesh);
  return mesh.hasInstances || mesh.hasThinInstances || (!!tessellation && meshesOf(tessellation).length > 1);
}

export function worldBounds(meshes: AbstractMesh[]): Bounds {
  for (const mesh of meshes) mesh.computeWorldMatrix(true);
  const { min, max } = Mesh.MinMax(meshes);
  return { min: min.asArray(), max: max.asArray() };
}

function ownExtent(mesh: Mesh, { extend }: Geometry): Geometry['extend'] {
  const posed = (mesh.skeleton ?? mesh.morphTargetManager) && mesh.getPositionData(true, true);
  return posed ? extractMinAndMax(posed, 0, posed.length / 3) : extend;
}

/** The box that maps are laid by. It lacks the room that tessellation adds to a mesh's box, which depends on the mode. */
export function untessellatedBounds(meshes: Mesh[]): Bounds {
  return unionOf(
    meshes.map((mesh) => {
      if (mesh.hasThinInstances || !mesh.geometry) return worldBounds([mesh]);
      const { minimum, maximum } = ownExtent(mesh, mesh.geometry);
      return boxAround(
        { min: minimum.asArray(), max: maximum.asArray() },
        withoutNoise(mesh.computeWorldMatrix(true).m),
      );
    }),
  );
}

const axesOf = (mesh: Mesh): Vector3[] =>
  [0, 4, 8].map((offset) => Vector3.FromArray(mesh.computeWorldMatrix(true).m, offset));

export function isUnevenlyScaled(mesh: Mesh): boolean {
  const lengths = axesOf(mesh).map((axis) => axis.length());
  return Math.max(...lengths) > (1 + TOLERANCE) * Math.min(...lengths);
}

/** The direction in a mesh's own space across which the world's levels lie, and as long as one of its units rises. */
const upOf = (mesh: Mesh): Vector3 => Vector3.FromArray(axesOf(mesh).map(({ y }) => y));

/** The turn after which a mesh's own Y measures height in the world. None if it already does. */
export function uprightTurn(mesh: Mesh): Quaternion | undefined {
  const up = upOf(mesh).normalize();
  if (up.equalsWithEpsilon(Vector3.Up(), 1e-6)) return undefined;
  return Quaternion.FromUnitVectorsToRef(up, Vector3.Up(), new Quaternion(), 1e-6);
}

/** The object Y of a level in the world, for an upright mesh. */
export const objectLevel = (mesh: Mesh, worldY: number): number =>
  (worldY - mesh.getAbsolutePosition().y) / upOf(mesh).y;

const doubleArea = ([a, b, c]: Vector3[]): number => b.subtract(a).cross(c.subtract(a)).length();

/** The world length that one unit of UV covers, on average. */
export function lengthPerUv(meshes: Mesh[]): number {
  const counts = meshes.map((mesh) => mesh.getTotalIndices() || mesh.getTotalVertices());
  const step = 3 * Math.ceil(counts.reduce((sum, count) => sum + count) / 3 / SAMPLED_TRIANGLES);
  let [area, uvArea] = [0, 0];
  meshes.forEach((mesh, index) => {
    const positions = mesh.getVerticesData(VertexBuffer.PositionKind)!;
    const uvs = mesh.getVerticesData(VertexBuffer.UVKind);
    const indices = mesh.getIndices();
    const world = mesh.computeWorldMatrix(true);
    for (let first = 0; uvs && first < counts[index]; first += step) {
      const corners = [first, first + 1, first + 2].map((corner) => indices?.[corner] ?? corner);
      area += doubleArea(
        corners.map((at) => Vector3.TransformNormal(Vector3.FromArray(positions, 3 * at), world)),
      );
      uvArea += doubleArea(corners.map((at) => new Vector3(uvs[2 * at], uvs[2 * at + 1], 0)));
    }
  });
  return uvArea > 0 ? Math.sqrt(area / uvArea) : 1;
}
