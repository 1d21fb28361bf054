import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { checkNumber } from '../core/checks.ts';
import { findEdgeFaults } from '../core/mesh/edge-faults.ts';
import { compact } from './compact.ts';
import { countTriangles, noFaces, type ModelMesh } from './model.ts';

/** The error is a distance in the model's unit, as meshoptimizer estimates it. */
export type Simplification = { triangles: number } | { error: number };

const RETRIES = 6;
const BACK_OFF = 1.25;
const NO_LIMIT = 1e30;

/** In a compact mesh no groups share a vertex, so their borders are seams, and a vertex tells its group. */
function regroup(mesh: ModelMesh, indices: Uint32Array): ModelMesh {
  const groups = new Uint32Array(mesh.positions.length / 3);
  let slot = 0;
  mesh.groupSizes.forEach((size, group) => {
    for (const end = slot + 3 * size; slot < end; slot++) groups[mesh.indices[slot]] = group;
  });
  // The triangles that remain keep their order.
  const groupSizes = mesh.groupSizes.map(() => 0);
  for (let i = 0; i < indices.length; i += 3) groupSizes[groups[indices[i]]]++;
  return compact({ ...mesh, ...noFaces, indices, groupSizes });
}

function simplifyMesh(mesh: ModelMesh, triangles: number, error: number, lockBorder: boolean): ModelMesh {
  const before = findEdgeFaults(mesh);
  // A collapse can pinch a thin part, or take a small one away. Then a milder goal is tried.
  for (let retry = 0; retry <= RETRIES; retry++) {
    const [indices] = MeshoptSimplifier.simplify(
      mesh.indices,
      mesh.positions,
      3,
      Math.min(3 * Math.floor(triangles * BACK_OFF ** retry), mesh.indices.length),
      error / BACK_OFF ** (2 * retry),
      lockBorder ? ['ErrorAbsolute', 'LockBorder'] : ['ErrorAbsolute'],
    );
    const result = regroup(mesh, indices);
    const opened = before.open.length === 0 && findEdgeFaults(result).open.length > 0;
    if (indices.length > 0 && !opened) return result;
  }
  return mesh;
}

/** Takes compact meshes, and shares a triangle count among them by their size. Closed ones stay closed. */
export async function simplify(meshes: ModelMesh[], goal: Simplification): Promise<ModelMesh[]> {
  if ('triangles' in goal) checkNumber('simplification.triangles', goal.triangles, { min: 1, max: Infinity });
  else checkNumber('simplification.error', goal.error, { min: 0, max: Infinity });
  await MeshoptSimplifier.ready;
  const share = 'triangles' in goal ? goal.triangles / countTriangles(meshes) : 0;
  const error = 'error' in goal ? goal.error : NO_LIMIT;
  // A mesh's border may be where it meets another.
  const lockBorder = meshes.length > 1;
  return meshes.map((mesh) => simplifyMesh(mesh, share * countTriangles([mesh]), error, lockBorder));
}
