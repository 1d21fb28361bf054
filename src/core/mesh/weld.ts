import type { Bounds } from '../types.ts';
import type { Vec3 } from '../vector.ts';
import { HashChains, mixHash } from './hash-chains.ts';

const RELATIVE_TOLERANCE = 1e-6;
// Cells much wider than the tolerance mean that most points need look in only one.
const TOLERANCES_PER_CELL = 32;

export function boundsOf(positions: Float32Array, indices: ArrayLike<number>): Bounds {
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < indices.length; i++) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[3 * indices[i] + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return { min, max };
}

const cellHash = (x: number, y: number, z: number): number => mixHash(mixHash(mixHash(1, x), y), z);

/**
 * For each vertex in use, the first vertex within a millionth of the bounding box's diagonal: its corner.
 * Unused vertices get -1.
 */
export function weld(positions: Float32Array, indices: ArrayLike<number>, { min, max }: Bounds): Int32Array {
  const tolerance = RELATIVE_TOLERANCE * Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]) || 1;
  const cellsPerUnit = 1 / (TOLERANCES_PER_CELL * tolerance);
  const reach = 1 / TOLERANCES_PER_CELL;
  const corners = new Int32Array(positions.length / 3).fill(-1);
  const cells = new HashChains(corners.length);

  const nearIn = (hash: number, vertex: number): number => {
    for (let other = cells.first(hash); other >= 0; other = cells.next(other)) {
      const dx = positions[3 * other] - positions[3 * vertex];
      const dy = positions[3 * other + 1] - positions[3 * vertex + 1];
      const dz = positions[3 * other + 2] - positions[3 * vertex + 2];
      if (dx * dx + dy * dy + dz * dz <= tolerance * tolerance) return other;
    }
    return -1;
  };

  for (let i = 0; i < indices.length; i++) {
    const vertex = indices[i];
    if (corners[vertex] >= 0) continue;
    // Half a cell of offset keeps a flat mesh away from cell borders.
    const x = (positions[3 * vertex] - min[0]) * cellsPerUnit + 0.5;
    const y = (positions[3 * vertex + 1] - min[1]) * cellsPerUnit + 0.5;
    const z = (positions[3 * vertex + 2] - min[2]) * cellsPerUnit + 0.5;
    let corner = -1;
    for (let cx = Math.floor(x - reach); cx <= x + reach && corner < 0; cx++) {
      for (let cy = Math.floor(y - reach); cy <= y + reach && corner < 0; cy++) {
        for (let cz = Math.floor(z - reach); cz <= z + reach && corner < 0; cz++) {
          corner = nearIn(cellHash(cx, cy, cz), vertex);
        }
      }
    }
    if (corner < 0) cells.add(cellHash(Math.floor(x), Math.floor(y), Math.floor(z)), vertex);
    corners[vertex] = corner < 0 ? vertex : corner;
  }
  return corners;
}
