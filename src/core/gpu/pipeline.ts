import { CONTROL } from '../mesh/controls.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { SEAM } from '../mesh/seams.ts';
import { passes } from '../passes/passes.ts';
import { patternTables } from '../pattern/tables.ts';
import type { ResolvedSettings } from '../settings.ts';
import type { Output } from '../types.ts';
import { countGroups, createMeshBuffers, createStorage, leaseTables } from './buffers.ts';
import { TRIANGLE_BYTES, type Size } from './capacity.ts';
import { BUFFER } from './flags.ts';
import { Kernel } from './kernel.ts';
import { MapSlot } from './map-slot.ts';
import type { Lease } from './shared.ts';
import { extrasLayout, vertexLayout } from './vertex-layout.ts';

export const compilePasses = (device: GPUDevice): Promise<Kernel[]> =>
  Promise.all(passes.map(({ name, source, rich }) => Kernel.compile(device, name, source, rich)));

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
  private readonly maps: Record<'heights' | 'mask' | 'stamp', MapSlot>;
  private settings!: ResolvedSettings;
  private wrap: 'repeat' | 'clamp' = 'repeat';
  private givenFactors?: Float32Array;
  private bindGroups?: GPUBindGroup[];

  constructor(
    private readonly device: GPUDevice,
    private readonly kernels: Kernel[],
    private readonly mesh: PreparedMesh,
  ) {
    this.buffers = createMeshBuffers(device, mesh);
    this.maps = { heights: new MapSlot(device), mask: new MapSlot(device), stamp: new MapSlot(device) };
    this.tables = leaseTables(device, patternTables());
  }

  get bufferBytes(): number {
    return Object.values(this.buffers).reduce((sum, { size }) => sum + size, this.tables.resource.size);
  }

  resize(capacity: Size): void {
    if (capacity.triangles === this.capacity.triangles && capacity.vertices === this.capacity.vertices)
      return;
    this.capacity = capacity;
    const layout = extrasLayout(this.mesh.extras.keys);
    const extras = this.replace('extras', capacity.vertices * (layout?.arrayStride ?? 0), BUFFER.vertex);
    const groupCount = countGroups(this.mesh);
    this.output = {
      vertexBuffer: this.replace('vertices', capacity.vertices * vertexLayout.arrayStride, BUFFER.vertex),
      indexBuffer: this.replace('indices', capacity.triangles * TRIANGLE_BYTES, BUFFER.index),
      indirectBuffer: this.buffers.totals,
      groupBuffer: groupCount > 1 ? this.buffers.groupDraws : this.buffers.totals,
      groupCount,
      layout: vertexLayout,
      extras: layout && { ...layout, buffer: extras },
      vertexCapacity: capacity.vertices,
      triangleCapacity: capacity.triangles,
      version: (this.output?.version ?? 0) + 1,
    };
  }

  /** Takes the settings for the next steps, and uploads the maps and factors that are new. */
  upload(settings: ResolvedSettings): void {
    const { density, displacement, stamp } = (this.settings = settings);
    const wrap = displacement?.wrap ?? this.wrap;
    const changes = [
      this.maps.heights.set(displacement?.map),
      this.maps.mask.set(displacement?.mask),
      this.maps.stamp.set(stamp?.map),
      wrap !== this.wrap,
    ];
    if (changes.includes(true)) this.bindGroups = undefined;
    this.wrap = wrap;
    if (density.mode === 'perPatch' && density.factors !== this.givenFactors) {
      this.givenFactors = density.factors;
      this.replace('givenFactors', Float32Array.from(density.factors));
    }
  }

  get mapBytes(): number {
    return Object.values(this.maps).reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** The dispatches of a frame, in order. */
  get steps(): Step[] {
    const { settings, kernels, mesh } = this;
    const workload = {
      ...this.capacity,
      posedControls: mesh.deformation ? mesh.controls.length / CONTROL.stride : 0,
      patches: mesh.patchCount,
      seams: mesh.seams.length / SEAM.stride,
      groups: this.output.groupCount > 1 ? this.output.groupCount : 0,
      hasExtras: this.output.extras !== undefined,
    };
    const bindGroups = (this.bindGroups ??= this.bind());
    return passes.flatMap(({ name, when, threads }, index): Step[] => {
      const count = when?.(settings) === false ? 0 : threads(workload, settings);
      const kernel = settings.hooks?.program.kernels[index] ?? kernels[index];
      return count > 0 ? [{ name, dispatch: (pass) => kernel.dispatch(pass, bindGroups[index], count) }] : [];
    });
  }

  dispose(): void {
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
    this.tables.release();
    for (const slot of Object.values(this.maps)) slot.dispose();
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
      ...Object.fromEntries(Object.entries(this.maps).map(([name, slot]) => [name, slot.createView()])),
      heightSampler: this.device.createSampler({ addressModeU: addressMode, addressModeV: addressMode }),
    };
    return this.kernels.map((kernel) => kernel.bind(resources));
  }
}
