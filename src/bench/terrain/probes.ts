/** Reads a ground's triangles back as heights. */
import type { View } from '../../core/types.ts';
import { length, subtract, type Vec3 } from '../../core/vector.ts';

/** A square grid of points in XZ. */
export interface Probes {
  side: number;
  step: number;
  x0: number;
  z0: number;
}

export interface Triangles {
  positions: ArrayLike<number>;
  indices: ArrayLike<number>;
}

/** They lie off every line of the pattern. */
export function probeGrid(
  side: number,
  size: number,
  [centerX, centerZ] = [0, 0],
): Probes & { at(index: number): number[] } {
  const step = size / side;
  const [x0, z0] = [centerX - size / 2 + 0.437 * step, centerZ - size / 2 + 0.583 * step];
  return { side, step, x0, z0, at: (i) => [x0 + (i % side) * step, z0 + Math.floor(i / side) * step] };
}

/** The height of a mesh above each probe, or NaN. */
export function heightsAt({ positions, indices }: Triangles, { side, step, x0, z0 }: Probes): Float64Array {
  const heights = new Float64Array(side * side).fill(NaN);
  const { min, max, ceil } = Math;
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    const ax = (positions[a] - x0) / step;
    const bx = (positions[b] - x0) / step;
    const cx = (positions[c] - x0) / step;
    const az = (positions[a + 2] - z0) / step;
    const bz = (positions[b + 2] - z0) / step;
    const cz = (positions[c + 2] - z0) / step;
    const area = (bx - ax) * (cz - az) - (cx - ax) * (bz - az);
    for (let z = max(ceil(min(az, bz, cz)), 0); z <= min(max(az, bz, cz), side - 1); z++) {
      for (let x = max(ceil(min(ax, bx, cx)), 0); x <= min(max(ax, bx, cx), side - 1); x++) {
        const s = ((x - ax) * (cz - az) - (cx - ax) * (z - az)) / area;
        const t = ((bx - ax) * (z - az) - (x - ax) * (bz - az)) / area;
        if (!(min(s, t, 1 - s - t) >= -1e-9)) continue;
        heights[z * side + x] = positions[a + 1] * (1 - s - t) + positions[b + 1] * s + positions[c + 1] * t;
      }
    }
  }
  return heights;
}

/** The pixels that a length of 1 takes at a point. */
export const pixelsPerUnit = ({ viewportHeight, projection }: View, eye: Vec3, point: Vec3): number =>
  (viewportHeight! * projection![5]) / 2 / length(subtract(point, eye));
