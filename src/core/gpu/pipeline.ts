import { errorPyramidOf } from '../heightfield/error-pyramid.ts';
import { mipsOf } from '../heightfield/mips.ts';
import { CONTROL } from '../mesh/controls.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { factorsByPatch } from '../mesh/quads.ts';
import { splitLevels } from '../pattern/divisions.ts';
import { patternTables } from '../pattern/tables.ts';
import { inPieces, splits, type ResolvedSettings } from '../settings/resolve.ts';
import type { HeightMap, Output } from '../types.ts';
import { countGroups, createMeshBuffers, createStorage, leaseTables, workBytes } from './buffers.ts';
import { TRIANGLE_BYTES, type Size } from './capacity.ts';
import { errorIn } from './errors.ts';
import { BUFFER } from './flags.ts';
import { MapSlot } from './height-texture.ts';
import { Kernel } from './kernel.ts';
import { passes } from './passes/passes.ts';
import type { Lease } from './shared.ts';
import { extrasLayout, vertexLayout } from './vertex-layout.ts';

export const compilePasses = (device: GPUDevice): Promise<Kernel[]> =>
  Promise.all(passes.map((pass) => Kernel.compile(device, pass.name, pass.source, pass)));

export interface Step {
  name: string;
  dispatch: (pass: GPUComputePassEncoder) => void;
}

/** By their names in WGSL. Those that the settings do not need are absent. */
function mapsFor(settings: ResolvedSettings): Record<string, HeightMap | GPUTexture | undefined> {
  const { displacement, stamp, density } = settings;
  return {
    heights: displacement?.map,
    mask: displacement?.mask,
    stamp: stamp?.map,
    mips: displacement?.prefilter ? mipsOf(displacement.map) : undefined,
    errors:
      displacement && inPieces(settings) ? errorPyramidOf(displacement.map, displacement.wrap) : undefined,
    maskErrors:
      displacement?.mask && density.mode === 'adaptive'
        ? errorPyramidOf(displacement.mask, 'clamp')
        : undefined,
  };
}

/** One mesh's resources on the GPU, bound to the passes. */
export class Pipeline {
  /** By their names in WGSL. */
  readonly buffers: Record<string, GPUBuffer>;
  capacity: Size = { triangles: 0, vertices: 0 };
  pieceCapacity = -1;
  output!: Output;
  /** The GPU error, if any, from the last upload of maps. */
  uploadError?: Promise<GPUError | undefined>;

  private readonly tables: Lease<GPUBuffer>;
  private readonly maps: Record<string, MapSlot> = {};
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
    this.tables = leaseTables(device, patternTables());
  }

  get bufferBytes(): number {
    return Object.values(this.buffers).reduce((sum, { size }) => sum + size, this.tables.resource.size);
  }

  resize(capacity: Size, pieceCapacity: number): void {
    if (pieceCapacity !== this.pieceCapacity) {
      this.pieceCapacity = pieceCapacity;
      for (const [name, bytes] of Object.entries(workBytes(this.mesh.patchCount, pieceCapacity)))
        this.replace(name, bytes);
    }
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
    const wasInPieces = this.settings && inPieces(this.settings);
    const { density, displacement } = (this.settings = settings);
    const wrap = displacement?.wrap ?? this.wrap;
    const newMaps = Object.entries(mapsFor(settings)).filter(([name, map]) =>
      (this.maps[name] ??= new MapSlot(this.device)).differsFrom(map),
    );
    if (newMaps.length > 0)
      this.uploadError = errorIn(this.device, () =>
        newMaps.forEach(([name, map]) => this.maps[name].set(map)),
      );
    if (newMaps.length > 0 || wasInPieces !== inPieces(settings) || wrap !== this.wrap)
      this.bindGroups = undefined;
    this.wrap = wrap;
    if (density.mode === 'perPatch' && density.factors !== this.givenFactors) {
      this.givenFactors = density.factors;
      this.replace('givenFactors', factorsByPatch(this.mesh.patches, density.factors));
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
      inputPatches: mesh.patchCount,
      patches: splits(settings) ? this.pieceCapacity : mesh.patchCount,
      hasQuads: mesh.quadCount > 0,
      seams: mesh.seams.length,
      groups: this.output.groupCount > 1 ? this.output.groupCount : 0,
      hasExtras: this.output.extras !== undefined,
    };
    const bindGroups = (this.bindGroups ??= this.bind());
    const steps = passes.flatMap(({ name, when, threads, eachLevel }, index) => {
      const count = when?.(settings, workload) === false ? 0 : threads(workload, settings);
      const kernel = (settings.hooks?.program.kernels[index] as Kernel | undefined) ?? kernels[index];
      const dispatch: Step['dispatch'] = (pass) => kernel.dispatch(pass, bindGroups[index], count);
      return count > 0 ? [{ name, eachLevel, dispatch }] : [];
    });
    if (!splits(settings)) return steps;

    // The pieces of the last level are measured too.
    const level = steps.filter(({ eachLevel }) => eachLevel);
    const levels = [...Array.from({ length: splitLevels(settings) }, () => level).flat(), level[0]];
    const split: Step = { name: 'split', dispatch: (pass) => levels.forEach((step) => step.dispatch(pass)) };
    return (steps as Step[]).toSpliced(steps.indexOf(level[0]), level.length, split);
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
    const links = inPieces(this.settings) ? 'piece' : 'input';
    const resources = {
      ...this.buffers,
      owners: this.buffers[`${links}Owners`],
      sources: this.buffers[`${links}Sources`],
      tables: this.tables.resource,
      ...Object.fromEntries(Object.entries(this.maps).map(([name, slot]) => [name, slot.createView()])),
      heightSampler: this.device.createSampler({ addressModeU: addressMode, addressModeV: addressMode }),
    };
    return this.kernels.map((kernel) => kernel.bind(resources));
  }
}
