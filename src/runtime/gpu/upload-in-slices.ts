/** Fills a large mesh's buffers ahead of its first run, which would otherwise hold up its frame. */
import { createMeshBuffers, createStorage, uploadedAhead, writeBuffer } from '../../core/gpu/buffers.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { patternTableSteps } from '../../core/pattern/tables.ts';
import { SLICE_BYTES } from '../large/parcel.ts';
import { inSlices, nextTask } from '../slices.ts';

// A browser passes uploads through a ring of memory, and `writeBuffer` blocks while that is full.
const BYTES_IN_FLIGHT = 4 * SLICE_BYTES;

export async function uploadInSlices(device: GPUDevice, mesh: PreparedMesh): Promise<void> {
  const writes: [GPUBuffer, Uint8Array][] = [];
  const buffers = createMeshBuffers(device, mesh, (_, label, contents, usage) => {
    if (typeof contents === 'number') return createStorage(device, label, contents, usage);
    const buffer = createStorage(device, label, contents.byteLength, usage);
    writes.push([buffer, new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength)]);
    return buffer;
  });
  let inFlight = 0;
  for (const [buffer, bytes] of writes) {
    for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
      const slice = bytes.subarray(at, at + SLICE_BYTES);
      writeBuffer(device, buffer, slice, at);
      if ((inFlight += slice.length) < BYTES_IN_FLIGHT) continue;
      await device.queue.onSubmittedWorkDone();
      inFlight = 0;
    }
  }
  // The first pipeline would make these in the same frame.
  await inSlices(patternTableSteps());
  await nextTask();
  uploadedAhead.set(mesh, { device, buffers });
}
