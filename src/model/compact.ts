/** Renumbers, drops and joins vertices and triangles, without changing the surface. */
import { mergeEqual } from '../core/mesh/edge-faults.ts';
import { attributeKeys, countTriangles, widths, type ModelMesh } from './model.ts';

/** Gives each group its own run of vertices, in order of use, and drops unused ones. */
export function compact(mesh: ModelMesh): ModelMesh {
  const renumbered = new Int32Array(mesh.positions.length / 3).fill(-1);
  const [indices, origins] = [new Uint32Array(mesh.indices.length), new Uint32Array(mesh.indices.length)];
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
  for (const key of attributeKeys) {
    const [from, width] = [mesh[key], widths[key]];
    if (!from) continue;
    const to = (result[key] = new Float32Array(width * count));
    for (let vertex = 0; vertex < count; vertex++)
      for (let k = 0; k < width; k++) to[width * vertex + k] = from[width * origins[vertex] + k];
  }
  return result;
}

/** Triangles with two corners in one place show nothing, and slicers take them for faults. */
export function dropCollapsed(mesh: ModelMesh): ModelMesh {
  const places = mergeEqual(mesh.positions);
  const [from, to] = [mesh.indices, new Uint32Array(mesh.indices.length)];
  let [slot, kept] = [0, 0];
  const groupSizes = mesh.groupSizes.map((size) => {
    const first = kept;
    for (const end = slot + 3 * size; slot < end; slot += 3) {
      const [a, b, c] = [places[from[slot]], places[from[slot + 1]], places[from[slot + 2]]];
      if (a !== b && b !== c && c !== a) for (let k = 0; k < 3; k++) to[kept++] = from[slot + k];
    }
    return (kept - first) / 3;
  });
  return { ...mesh, indices: to.subarray(0, kept), groupSizes, quads: undefined };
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
