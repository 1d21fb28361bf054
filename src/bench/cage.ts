import type { MeshData, Pose } from '../core/types.ts';
import { addScaled, identity, vec3At } from '../core/vector.ts';
import { torus } from './shapes.ts';

/** One cell in this many is pulled out into a stud, which makes a tenth of the points extraordinary. */
const CELLS_PER_STUD = 79;

/** A skinned torus of about this many quads, with two seams, and studs whose rims are creased. */
export function studdedCage(faces: number): MeshData {
  const cells = faces / (1 + 4 / CELLS_PER_STUD);
  const rows = Math.max(Math.round(Math.sqrt(cells / 2.5)), 3);
  const grid = torus(Math.round(cells / rows), rows);
  const [positions, uvs] = [Array.from(grid.positions), Array.from(grid.uvs)];
  const [indices, edges]: number[][] = [[], []];
  for (let cell = 0; 6 * cell < grid.indices.length; cell++) {
    const quad = [0, 1, 5, 2].map((k) => grid.indices[6 * cell + k]);
    if (cell % CELLS_PER_STUD > 0) {
      indices.push(...quad);
      continue;
    }
    const top = quad.map((vertex) => {
      uvs.push(...grid.uvs.subarray(2 * vertex, 2 * vertex + 2));
      const point = addScaled(vec3At(grid.positions, 3 * vertex), vec3At(grid.normals, 3 * vertex), 2 / rows);
      return positions.push(...point) / 3 - 1;
    });
    indices.push(...top);
    top.forEach((vertex, k) => {
      indices.push(quad[k], quad[(k + 1) % 4], top[(k + 1) % 4], vertex);
      edges.push(vertex, top[(k + 1) % 4]);
    });
  }
  const shareAt = (vertex: number): number => (positions[3 * vertex] + 3) / 6;
  const influences = new Float32Array((4 * positions.length) / 3);
  return {
    positions: Float32Array.from(positions),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
    faceSizes: 4,
    creases: { edges: Uint32Array.from(edges), sharpness: new Float32Array(edges.length / 2).fill(2.5) },
    skin: {
      joints: influences.map((_, i) => i % 2),
      weights: influences.map((_, i) => [shareAt(i >> 2), 1 - shareAt(i >> 2), 0, 0][i % 4]),
    },
  };
}

export const bentPose: Pose = { joints: [...identity, ...identity.with(13, 0.5).with(1, 0.3)] };
