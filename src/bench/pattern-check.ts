/** Compares a tessellator with patterns measured on hardware. */
import type { MeshData, Partitioning, Result, Settings } from '../core/types.ts';

/** A triangle or a quad of tests/fixtures. */
export interface PatternCase {
  partitioning: Partitioning;
  edges: number[];
  inside: number | number[];
  count: number;
  points: number[];
  triangles: number[];
}

const TOLERANCE = 0.0002;

/** Its positions are its barycentric coordinates. */
export const unitPatch: MeshData = { positions: new Float32Array([1, 0, 0, 0, 1, 0, 0, 0, 1]) };

/** Its X and Y are its U and V. */
export const unitQuad: MeshData = {
  positions: new Float32Array([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]),
  faceSizes: 4,
};

export const patternSettings = ({ partitioning, edges, inside }: PatternCase): Settings => ({
  density: { mode: 'perPatch', factors: new Float32Array([edges, inside].flat()) },
  partitioning,
});

/** How many triangles of either side have no partner on the other. */
export function unmatchedTriangles(
  { points, triangles }: PatternCase,
  { positions, indices }: Result,
): number {
  // Points within the tolerance of each other are one point, named by the first of them.
  const nameOf = (u: number, v: number): number =>
    points.findIndex(
      (value, i) =>
        i % 2 === 0 &&
        Math.abs(value / 65_536 - u) <= TOLERANCE &&
        Math.abs(points[i + 1] / 65_536 - v) <= TOLERANCE,
    );
  const balance = new Map<string, number>();
  const tally = (corners: ArrayLike<number>, names: number[], sign: number): void => {
    for (let i = 0; i < corners.length; i += 3) {
      const key = [0, 1, 2]
        .map((k) => names[corners[i + k]])
        .sort()
        .join();
      balance.set(key, (balance.get(key) ?? 0) + sign);
    }
  };
  tally(
    triangles,
    Array.from({ length: points.length / 2 }, (_, i) =>
      nameOf(points[2 * i] / 65_536, points[2 * i + 1] / 65_536),
    ),
    1,
  );
  tally(
    indices,
    Array.from({ length: positions.length / 3 }, (_, i) => nameOf(positions[3 * i], positions[3 * i + 1])),
    -1,
  );
  return [...balance.values()].reduce((sum, count) => sum + Math.abs(count), 0);
}
