/** Measures of the input's triangles. `corners` holds three welded vertices for each. */

export interface Faces {
  /** Unit and counter-clockwise; zero where a triangle has no area. */
  normals: Float32Array;
  /** The angle at each corner, in radians; zero likewise. */
  angles: Float32Array;
}

export const hasArea = ({ angles }: Faces, patch: number): boolean => angles[3 * patch] > 0;

export function measureFaces(positions: Float32Array, corners: Int32Array): Faces {
  const normals = new Float32Array(corners.length);
  const angles = new Float32Array(corners.length);
  for (let i = 0; i < corners.length; i += 3) {
    const a = 3 * corners[i];
    const b = 3 * corners[i + 1];
    const c = 3 * corners[i + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    const twiceArea = Math.sqrt(nx * nx + ny * ny + nz * nz);
    const uu = ux * ux + uy * uy + uz * uz;
    const uv = ux * vx + uy * vy + uz * vz;
    const vv = vx * vx + vy * vy + vz * vz;
    // Thinner than this, the normal is only the positions' rounding error.
    if (twiceArea <= 1e-6 * Math.max(uu, vv)) continue;
    normals[i] = nx / twiceArea;
    normals[i + 1] = ny / twiceArea;
    normals[i + 2] = nz / twiceArea;
    angles[i] = Math.atan2(twiceArea, uv);
    angles[i + 1] = Math.atan2(twiceArea, uu - uv);
    angles[i + 2] = Math.PI - angles[i] - angles[i + 1];
  }
  return { normals, angles };
}

/** Writes a vector's unit form, and says whether it had one. */
export function writeUnit(
  to: Float32Array,
  at: number,
  from: Float32Array,
  offset: number,
  least = 0,
): boolean {
  const size = Math.sqrt(from[offset] ** 2 + from[offset + 1] ** 2 + from[offset + 2] ** 2);
  if (size <= least) return false;
  // Adding 0 turns -0 into 0, so that equal normals have equal bits.
  for (let axis = 0; axis < 3; axis++) to[at + axis] = from[offset + axis] / size + 0;
  return true;
}

/** One unit normal for each welded vertex: its faces' normals, weighted by angle. */
export function smoothNormals(
  { normals, angles }: Faces,
  corners: Int32Array,
  vertexCount: number,
): Float32Array {
  const sums = new Float32Array(3 * vertexCount);
  for (let i = 0; i < corners.length; i++) {
    for (let axis = 0; axis < 3; axis++)
      sums[3 * corners[i] + axis] += angles[i] * normals[i - (i % 3) + axis];
  }
  const smooth = new Float32Array(sums.length);
  for (let vertex = 0; vertex < vertexCount; vertex++) smooth[3 * vertex + 1] = 1;
  // The faces of a two-sided sheet cancel; one of them stands in.
  for (let i = 0; i < corners.length; i++) writeUnit(smooth, 3 * corners[i], normals, i - (i % 3));
  for (let at = 0; at < sums.length; at += 3) writeUnit(smooth, at, sums, at, 1e-5);
  return smooth;
}
