import { countTriangles, type Model } from '../../model/model.ts';
import type { Chunks, OnProgress } from './formats.ts';

const TITLE_BYTES = 80;
const TRIANGLE_BYTES = 50;
const TRIANGLES_PER_CHUNK = 2 ** 16;

/** Lays out the triangles whose corners these are. */
function fill(view: DataView, positions: Float32Array, indices: Uint32Array): void {
  for (let slot = 0, offset = 0; slot < indices.length; slot += 3, offset += TRIANGLE_BYTES) {
    const a = 3 * indices[slot];
    const b = 3 * indices[slot + 1];
    const c = 3 * indices[slot + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const length = Math.sqrt(x * x + y * y + z * z) || 1;
    view.setFloat32(offset, x / length, true);
    view.setFloat32(offset + 4, y / length, true);
    view.setFloat32(offset + 8, z / length, true);
    // Adding 0 makes -0 into 0, for readers that weld by bits.
    for (let axis = 0; axis < 3; axis++) {
      view.setFloat32(offset + 4 * axis + 12, positions[a + axis] + 0, true);
      view.setFloat32(offset + 4 * axis + 24, positions[b + axis] + 0, true);
      view.setFloat32(offset + 4 * axis + 36, positions[c + axis] + 0, true);
    }
  }
}

/** It makes each piece when that is asked for, since the file is much larger than the mesh. */
export function* writeStl({ meshes }: Model, onProgress: OnProgress): Generator<Chunks[number]> {
  const total = countTriangles(meshes);
  const header = new Uint8Array(TITLE_BYTES + 4);
  // Never the model's name: readers take a file that starts with "solid" for text.
  new TextEncoder().encodeInto('Binary STL from babylon-tessellation', header);
  new DataView(header.buffer).setUint32(TITLE_BYTES, total, true);

  yield header;
  let written = 0;
  for (const { positions, indices } of meshes) {
    for (let slot = 0; slot < indices.length; slot += 3 * TRIANGLES_PER_CHUNK) {
      const corners = indices.subarray(slot, slot + 3 * TRIANGLES_PER_CHUNK);
      const view = new DataView(new ArrayBuffer((TRIANGLE_BYTES * corners.length) / 3));
      fill(view, positions, corners);
      yield new Uint8Array(view.buffer);
      onProgress((written += corners.length / 3) / total);
    }
  }
}
