import { findEdgeFaults } from '../core/mesh/edge-faults.ts';
import { cross, dot, subtract, vec3At } from '../core/vector.ts';
import type { Geometry } from './geometry.ts';

/** Turns a closed mesh that has no normals and faces inward, as one mirrored in a CAD program may, in place. */
export function faceOutward({ attributes, indices }: Geometry): void {
  if (attributes.normal) return;
  const positions = attributes.position.values;
  const apex = vec3At(positions, 3 * indices[0]);
  let volume = 0;
  for (let slot = 0; slot < indices.length; slot += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => subtract(vec3At(positions, 3 * indices[slot + k]), apex));
    volume += dot(a, cross(b, c));
  }
  if (volume >= 0 || findEdgeFaults({ positions, indices }).open.length > 0) return;
  for (let slot = 0; slot < indices.length; slot += 3) indices.subarray(slot + 1, slot + 3).reverse();
}
