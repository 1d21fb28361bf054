import { cross, subtract, vec3At, type Vec3 } from '../../core/vector.ts';
import { countTriangles, type Model } from '../../model/model.ts';
import type { Chunks, OnProgress } from './formats.ts';

const TITLE_BYTES = 80;
const TRIANGLE_BYTES = 50;
const TRIANGLES_PER_CHUNK = 2 ** 16;

export function writeStl({ meshes }: Model, onProgress: OnProgress): Chunks {
  const total = countTriangles(meshes);
  const header = new Uint8Array(TITLE_BYTES + 4);
  // Never the model's name: readers take a file that starts with "solid" for text.
  new TextEncoder().encodeInto('Binary STL from babylon-tessellation', header);
  new DataView(header.buffer).setUint32(TITLE_BYTES, total, true);

  const chunks = [header];
  let written = 0;
  for (const { positions, indices } of meshes) {
    const cornerAt = (slot: number): Vec3 => vec3At(positions, 3 * indices[slot]);
    for (let slot = 0; slot < indices.length;) {
      const count = Math.min(TRIANGLES_PER_CHUNK, (indices.length - slot) / 3);
      const view = new DataView(new ArrayBuffer(TRIANGLE_BYTES * count));
      for (let offset = 0; offset < view.byteLength; offset += TRIANGLE_BYTES, slot += 3) {
        const [a, b, c] = [cornerAt(slot), cornerAt(slot + 1), cornerAt(slot + 2)];
        const normal = cross(subtract(b, a), subtract(c, a));
        const length = Math.hypot(normal[0], normal[1], normal[2]) || 1;
        for (let axis = 0; axis < 3; axis++) {
          view.setFloat32(offset + 4 * axis, normal[axis] / length, true);
          view.setFloat32(offset + 4 * axis + 12, a[axis], true);
          view.setFloat32(offset + 4 * axis + 24, b[axis], true);
          view.setFloat32(offset + 4 * axis + 36, c[axis], true);
        }
      }
      chunks.push(new Uint8Array(view.buffer));
      onProgress((written += count) / total);
    }
  }
  return chunks;
}
