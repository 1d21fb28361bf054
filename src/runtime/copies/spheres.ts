import { writeSidePlanes, type ResolvedCamera } from '../../core/settings/view.ts';
import type { Bounds } from '../../core/types.ts';
import { add, identity, length, scale, subtract } from '../../core/vector.ts';
import type { Placements } from './buckets.ts';

/** The length of a matrix's longest axis. */
export function greatestScale(matrix: ArrayLike<number>, at = 0): number {
  let squared = 0;
  for (let k = at; k < at + 12; k += 4)
    squared = Math.max(
      squared,
      matrix[k] * matrix[k] + matrix[k + 1] * matrix[k + 1] + matrix[k + 2] * matrix[k + 2],
    );
  return Math.sqrt(squared);
}

/** The bounding spheres of all copies, in the world. */
export class Spheres {
  /** Around one copy in its own space: the centre, and the radius. */
  local = [0, 0, 0, 0];
  /** For each copy, the centre and the scale. */
  values = new Float64Array(0);
  private readonly planes = new Array<number>(16).fill(0);

  update({ count, matrices: m, parent: p }: Placements, { min, max }: Bounds): void {
    const [cx, cy, cz] = scale(add(min, max), 0.5);
    this.local = [cx, cy, cz, length(subtract(max, min)) / 2];
    if (this.values.length !== 4 * count) this.values = new Float64Array(4 * count);
    const parentScale = greatestScale(p);
    for (let i = 0, at = 0; i < count; i++, at += 16) {
      const x = m[at] * cx + m[at + 4] * cy + m[at + 8] * cz + m[at + 12];
      const y = m[at + 1] * cx + m[at + 5] * cy + m[at + 9] * cz + m[at + 13];
      const z = m[at + 2] * cx + m[at + 6] * cy + m[at + 10] * cz + m[at + 14];
      for (let k = 0; k < 3; k++) this.values[4 * i + k] = p[k] * x + p[4 + k] * y + p[8 + k] * z + p[12 + k];
      this.values[4 * i + 3] = parentScale * greatestScale(m, at);
    }
  }

  /** Without a camera, every copy is in view. */
  lookThrough(camera?: ResolvedCamera): void {
    if (camera) writeSidePlanes(this.planes, camera, identity);
    else this.planes.fill(0);
  }

  /** Adds each copy in view to its bucket's count. It is `isInView`, with the planes kept in registers. */
  countInView(buckets: Uint8Array, counts: Uint32Array): void {
    const { values } = this;
    const [ax, ay, az, aw, bx, by, bz, bw, cx, cy, cz, cw, dx, dy, dz, dw] = this.planes;
    const radius = this.local[3];
    for (let at = 0; at < values.length; at += 4) {
      const x = values[at];
      const y = values[at + 1];
      const z = values[at + 2];
      const least = -radius * values[at + 3];
      if (ax * x + ay * y + az * z + aw < least || bx * x + by * y + bz * z + bw < least) continue;
      if (cx * x + cy * y + cz * z + cw < least || dx * x + dy * y + dz * z + dw < least) continue;
      counts[buckets[at >> 2]]++;
    }
  }

  isInView(index: number): boolean {
    const { planes, values } = this;
    const at = 4 * index;
    const least = -this.local[3] * values[at + 3];
    for (let k = 0; k < 16; k += 4) {
      const distance =
        planes[k] * values[at] +
        planes[k + 1] * values[at + 1] +
        planes[k + 2] * values[at + 2] +
        planes[k + 3];
      if (distance < least) return false;
    }
    return true;
  }
}
