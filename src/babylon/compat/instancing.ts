/** Where Babylon keeps what differs from instance to instance. */
import type { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { _InstancesBatch, Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';

/** One buffer that steps by instance, and the attributes in it. */
export interface InstanceStream {
  attributes: [kind: string, buffer: VertexBuffer][];
  /** Its contents on the CPU. Absent where only the GPU has them. */
  data?: ArrayLike<number>;
}

/** The matrices of a mesh's thin instances, end to end and without a copy. */
export function thinInstanceMatrices(mesh: Mesh): Float32Array | undefined {
  // A clone may draw the thin instances of the geometry that it shares.
  return (
    mesh._thinInstanceDataStorage.matrixData ?? mesh.source?._thinInstanceDataStorage.matrixData ?? undefined
  );
}

/** Babylon sends such an update to the GPU alone. Density, and the lists on WebGL, come from the CPU's copy. */
export function keepPartialUpdate(mesh: Mesh, kind: string, data: Float32Array, offset: number): void {
  const own = mesh._userThinInstanceBuffersStorage?.data[kind === 'color' ? 'instanceColor' : kind];
  (kind === 'matrix' ? thinInstanceMatrices(mesh) : own)?.set(data, offset);
}

export const thinInstanceCount = (mesh: Mesh): number =>
  mesh.forcedInstanceCount || mesh._thinInstanceDataStorage.instancesCount;

/** The mesh whose place a level of detail takes, and otherwise the mesh itself. */
export const masterOf = (mesh: Mesh): Mesh => (mesh._masterMesh as Mesh | null) ?? mesh;

/** The meshes of an instanced draw, in the order of its buffers. */
export function meshesIn(batch: _InstancesBatch, subMesh: SubMesh, self: AbstractMesh): AbstractMesh[] {
  const instances = batch.visibleInstances[subMesh._id] ?? [];
  return batch.renderSelf[subMesh._id] ? [self, ...instances] : instances;
}

/** Those of the thin instances or, with a batch, of the instances that Babylon has just bound. The matrices come first. */
export function instanceStreams(mesh: Mesh, batch?: _InstancesBatch): InstanceStream[] {
  const thin = mesh._thinInstanceDataStorage;
  const own = batch ? mesh._userInstancedBuffersStorage : mesh._userThinInstanceBuffersStorage;
  // Babylon forgets a buffer's data once it has been updated in part.
  const dataOf = (kind: string, buffer: VertexBuffer): ArrayLike<number> | undefined => {
    if (kind === 'world0') return batch ? batch.parent.instancesData : thinInstanceMatrices(mesh);
    if (kind === 'previousWorld0')
      return batch
        ? batch.parent.instancesPreviousData
        : (thin.previousMatrixData ?? thinInstanceMatrices(mesh));
    return own?.data[kind] ?? (buffer.getData() as ArrayLike<number> | null) ?? undefined;
  };
  const all = { ...mesh._geometry?.getVertexBuffers(), ...(batch && own?.vertexBuffers) };
  const streams = new Map<unknown, InstanceStream>();
  for (const kind of ['world0', ...Object.keys(all).filter((kind) => kind !== 'world0')]) {
    const buffer = all[kind];
    if (!buffer?.getIsInstanced()) continue;
    const stream = streams.get(buffer.getWrapperBuffer()) ?? { attributes: [], data: dataOf(kind, buffer) };
    streams.set(buffer.getWrapperBuffer(), stream);
    stream.attributes.push([kind, buffer]);
  }
  return [...streams.values()];
}

/** The floats of each kind that `registerInstancedBuffer` has added. */
export const instancedStrides = (mesh: Mesh): Record<string, number> =>
  mesh._userInstancedBuffersStorage?.strides ?? {};
