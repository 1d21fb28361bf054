/** Renumbers, drops and joins vertices and triangles, without changing the surface. */
import { mergeEqual } from '../core/mesh/edge-faults.ts';
import { renumberCreases } from './creases.ts';
import { attributeKeys, countTriangles, noFaces, widths, type ModelMesh } from './model.ts';

/** Gives each group its own run of vertices, in order of use, and drops unused ones. */
export function compact(mesh: ModelMesh): ModelMesh {
  const renumbered = new Int32Array(mesh.positions.length / 3).fill(-1);
  const indices = new Uint32Array(mesh.indices.length);
  const origins = new Uint32Array(Math.min(indices.length, renumbered.length * mesh.groupSizes.length));
  let [slot, count] = [0, 0];
  for (const size of mesh.groupSizes) {
    const first = count;
    for (const end = slot + 3 * size; slot < end; slot++) {
      const vertex = mesh.indices[slot];
      if (renumbered[vertex] < first) origins[(renumbered[vertex] = count++)] = vertex;
      indices[slot] = renumbered[vertex];
    }
  }
  const result = { ...mesh, indices };
  result.creases &&= renumberCreases(result.creases, mesh.indices, indices);
  for (const key of attributeKeys) {
    const [from, width] = [mesh[key], widths[key]];
    if (!from) continue;
    const to = (result[key] = new Float32Array(width * count));
    for (let vertex = 0; vertex < count; vertex++)
      for (let k = 0; k < width; k++) to[width * vertex + k] = from[width * origins[vertex] + k];
  }
  return result;
}

/** Whether it is one group that uses every vertex, and so needs no `compact`. */
export function isCompact({ positions, indices, groupSizes }: ModelMesh): boolean {
  if (!groupSizes.includes(indices.length / 3)) return false;
  const isUsed = new Uint8Array(positions.length / 3);
  for (let slot = 0; slot < indices.length; slot++) isUsed[indices[slot]] = 1;
  return !isUsed.includes(0);
}

/** Triangles with two corners in one place show nothing, and slicers take them for faults. `to` may be its own indices. */
export function dropCollapsed(
  mesh: ModelMesh,
  to: Uint32Array = new Uint32Array(mesh.indices.length),
): ModelMesh {
  const { positions, indices: from } = mesh;
  const coincide = (a: number, b: number): boolean =>
    positions[3 * a] === positions[3 * b] &&
    positions[3 * a + 1] === positions[3 * b + 1] &&
    positions[3 * a + 2] === positions[3 * b + 2];
  let [slot, kept] = [0, 0];
  const groupSizes = mesh.groupSizes.map((size) => {
    const first = kept;
    for (const end = slot + 3 * size; slot < end; slot += 3) {
      const a = from[slot];
      const b = from[slot + 1];
      const c = from[slot + 2];
      if (coincide(a, b) || coincide(b, c) || coincide(c, a)) continue;
      to[kept++] = a;
      to[kept++] = b;
      to[kept++] = c;
    }
    return (kept - first) / 3;
  });
  return { ...mesh, indices: to.subarray(0, kept), groupSizes, ...noFaces };
}

/** One mesh of positions alone, in which equal positions are one vertex. */
export function weldAll(name: string, meshes: ModelMesh[]): ModelMesh {
  const positions = new Float32Array(meshes.reduce((sum, mesh) => sum + mesh.positions.length, 0));
  const indices = new Uint32Array(3 * countTriangles(meshes));
  let [first, slot] = [0, 0];
  for (const mesh of meshes) {
    positions.set(mesh.positions, 3 * first);
    for (let i = 0; i < mesh.indices.length; i++) indices[slot++] = first + mesh.indices[i];
    first += mesh.positions.length / 3;
  }
  const places = mergeEqual(positions);
  for (let i = 0; i < indices.length; i++) indices[i] = places[indices[i]];
  return compact({ name, positions, indices, groupSizes: [indices.length / 3], materials: [] });
}
