import type { PreparedMesh } from '../mesh/prepare.ts';
import { SEAM } from '../mesh/seams.ts';
import { passes } from '../passes/passes.ts';
import { patternTables } from '../pattern/tables.ts';
import type { ResolvedSettings } from '../settings.ts';
import type { HeightMap, Output } from '../types.ts';
import { createMeshBuffers, createStorage, leaseTables } from './buffers.ts';
import { TRIANGLE_BYTES, type Size } from './capacity.ts';
import { BUFFER } from './flags.ts';
import { flatMap, leaseHeightTexture } from './height-texture.ts';
import { Kernel } from './kernel.ts';
import type { Lease } from './shared.ts';
import { vertexLayout } from './vertex-layout.ts';

export const compilePasses = (device: GPUDevice): Promise<Kernel[]> =>
  Promise.all(passes.map(({ name, source }) => Kernel.compile(device, name, source)));

export interface Step {
  name: string;
  dispatch: (pass: GPUComputePassEncoder) => void;
}

/** One mesh's resources on the GPU, bound to the passes. */
export class Pipeline {
  /** By their names in WGSL. */
  readonly buffers: Record<string, GPUBuffer>;
  capacity: Size = { triangles: 0, vertices: 0 };
  output!: Output;

  private readonly tables: Lease<GPUBuffer>;
  private heights?: Lease<GPUTexture> & { map: HeightMap };
  private wrap?: 'repeat' | 'clamp';
  private givenFactors?: Float32Array;
  private bindGroups?: GPUBindGroup[];

  constructor(
    private readonly device: GPUDevice,
    private readonly kernels: Kernel[],
    private readonly mesh: PreparedMesh,
  ) {
    this.buffers = createMeshBuffers(device, mesh);
    this.tables = leaseTables(device, patternTables());
  }

  get bufferBytes(): number {
    return Object.values(this.buffers).reduce((sum, { size }) => sum + size, this.tables.resource.size);
  }

  resize(capacity: Size): void {
    if (capacity.triangles === this.capacity.triangles && capacity.vertices === this.capacity.vertices)
      return;
    this.capacity = capacity;
    this.output = {
      vertexBuffer: this.replace('vertices', capacity.vertices * vertexLayout.arrayStride, BUFFER.vertex),
      indexBuffer: this.replace('indices', capacity.triangles * TRIANGLE_BYTES, BUFFER.index),
      indirectBuffer: this.buffers.totals,
      layout: vertexLayout,
      vertexCapacity: capacity.vertices,
      triangleCapacity: capacity.triangles,
      version: (this.output?.version ?? 0) + 1,
    };
  }

  /** Uploads the maps and factors that are new. */
  upload({ density, displacement }: ResolvedSettings): void {
    const { map, wrap } = displacement ?? { map: flatMap, wrap: 'repeat' };
    // A map stays while displacement is off, so that switching back costs nothing.
    if (!this.heights || (displacement && map !== this.heights.map)) {
      this.heights?.release();
      this.heights = { ...leaseHeightTexture(this.device, map), map };
      this.bindGroups = undefined;
    }
    if (!this.wrap || (displacement && wrap !== this.wrap)) {
      this.wrap = wrap;
      this.bindGroups = undefined;
    }
    if (density.mode === 'perPatch' && density.factors !== this.givenFactors) {
      this.givenFactors = density.factors;
      this.replace('givenFactors', Float32Array.from(density.factors));
    }
  }

  get mapBytes(): number {
    return this.heights!.map === flatMap ? 0 : 4 * this.heights!.map.data.length;
  }

  /** The dispatches of a frame, in order. */
  get steps(): Step[] {
    const { patchCount, seams } = this.mesh;
    const workload = { ...this.capacity, patches: patchCount, seams: seams.length / SEAM.stride };
    const bindGroups = (this.bindGroups ??= this.bind());
    return passes.map(({ name, threads }, index) => ({
      name,
      dispatch: (pass) => this.kernels[index].dispatch(pass, bindGroups[index], threads(workload)),
    }));
  }

  dispose(): void {
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
    this.tables.release();
    this.heights?.release();
  }

  private replace(name: string, contents: number | ArrayBufferView, usage?: number): GPUBuffer {
    this.buffers[name]?.destroy();
    this.bindGroups = undefined;
    return (this.buffers[name] = createStorage(this.device, name, contents, usage));
  }

  private bind(): GPUBindGroup[] {
    const addressMode = this.wrap === 'clamp' ? 'clamp-to-edge' : 'repeat';
    const resources = {
      ...this.buffers,
      tables: this.tables.resource,
      heights: this.heights!.resource.createView(),
      heightSampler: this.device.createSampler({ addressModeU: addressMode, addressModeV: addressMode }),
    };
    return this.kernels.map((kernel) => kernel.bind(resources));
  }
}
