import { CONTROL } from '../mesh/controls.ts';
import { withParts } from '../mesh/parts.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { factorsByPatch } from '../mesh/quads.ts';
import { splitLevels } from '../pattern/divisions.ts';
import { patternTables } from '../pattern/tables.ts';
import { inPieces, splits, type ResolvedSettings } from '../settings/resolve.ts';
import type { Output } from '../types.ts';
import { countGroups, createMeshBuffers, createStorage, leaseTables, workBytes } from './buffers.ts';
import type { Size } from './capacity.ts';
import { Kernel } from './kernel.ts';
import { MapBindings } from './map-bindings.ts';
import { createOutputBuffers } from './output.ts';
import { PartBindings } from './part-bindings.ts';
import { measuresLayers, passes } from './passes/passes.ts';
import type { Lease } from './shared.ts';

export const compilePasses = (device: GPUDevice): Promise<Kernel[]> =>
  Promise.all(passes.map((pass) => Kernel.compile(device, pass.name, pass.source, pass)));

export interface Step {
  name: string;
  dispatch: (pass: GPUComputePassEncoder) => void;
}

/** One mesh's resources on the GPU, bound to the passes. */
export class Pipeline {
  /** By their names in WGSL. */
  readonly buffers: Record<string, GPUBuffer>;
  capacity: Size = { triangles: 0, vertices: 0 };
  pieceCapacity = -1;
  output!: Output;
  readonly parts: PartBindings;

  private readonly maps: MapBindings;
  private readonly tables: Lease<GPUBuffer>;
  private settings!: ResolvedSettings;
  private givenFactors?: Float32Array;
  /** The mesh, linked for the parts of the settings. */
  private linked: PreparedMesh;
  /** For each pass, those of its dispatches. `run` is the index among the parts' runs. */
  private bindGroups?: { group: GPUBindGroup; run?: number }[][];

  constructor(
    private readonly device: GPUDevice,
    private readonly kernels: Kernel[],
    private readonly mesh: PreparedMesh,
  ) {
    this.buffers = createMeshBuffers(device, mesh);
    this.maps = new MapBindings(device);
    this.parts = new PartBindings(device);
    this.linked = mesh;
    this.tables = leaseTables(device, patternTables());
  }

  get bufferBytes(): number {
    return Object.values(this.buffers).reduce((sum, { size }) => sum + size, this.tables.resource.size);
  }

  get mapBytes(): number {
    return MapBindings.bytesOf(this.allMaps);
  }

  /** The GPU error, if any, from the last upload of maps. */
  async uploadError(): Promise<GPUError | undefined> {
    return (await Promise.all(this.allMaps.map(({ uploadError }) => uploadError))).find(Boolean);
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
    const groupCount = countGroups(this.mesh);
    this.output = {
      ...createOutputBuffers(this.mesh, capacity, (...input) => this.replace(...input)),
      indirectBuffer: this.buffers.totals,
      groupBuffer: groupCount > 1 ? this.buffers.groupDraws : this.buffers.totals,
      groupCount,
      version: (this.output?.version ?? 0) + 1,
    };
  }

  /** Takes the settings for the next steps, and uploads the maps and factors that are new. */
  upload(settings: ResolvedSettings): void {
    const wasInPieces = this.settings && inPieces(this.settings);
    if (settings !== this.settings) this.relink(withParts(this.mesh, settings.groups));
    // A program's textures are part of its passes' layouts.
    if (settings.hooks?.program !== this.settings?.hooks?.program) this.bindGroups = undefined;
    const { density } = (this.settings = settings);
    if (this.parts.follow(this.linked, settings)) this.bindGroups = undefined;
    if (this.maps.follow(settings) || wasInPieces !== inPieces(settings)) this.bindGroups = undefined;
    if (density.mode === 'perPatch' && density.factors !== this.givenFactors) {
      this.givenFactors = density.factors;
      this.replace('givenFactors', factorsByPatch(this.mesh.patches, density.factors));
    }
  }

  /** The dispatches of a frame, in order. */
  get steps(): Step[] {
    const { settings, mesh } = this;
    const workload = {
      ...this.capacity,
      posedControls: mesh.deformation ? mesh.controls.length / CONTROL.stride : 0,
      inputPatches: mesh.patchCount,
      patches: splits(settings) ? this.pieceCapacity : mesh.patchCount,
      hasQuads: mesh.quadCount > 0,
      seams: mesh.seams.length,
      groups: this.output.groupCount > 1 ? this.output.groupCount : 0,
      hasExtras: this.output.extras !== undefined,
      hasCustom: this.output.customBuffer !== undefined,
    };
    const bindGroups = (this.bindGroups ??= this.bind());
    const steps = passes.flatMap(({ name, when, threads, eachLevel }, index) => {
      const count = threads(workload, settings);
      const needed = bindGroups[index].filter(
        ({ run }) => when?.(run === undefined ? settings : this.parts.runs[run].settings, workload) !== false,
      );
      const kernel = this.kernelAt(index);
      const dispatch: Step['dispatch'] = (pass) =>
        needed.forEach(({ group }) => kernel.dispatch(pass, group, count));
      return count > 0 && needed.length > 0 ? [{ name, eachLevel, dispatch }] : [];
    });
    if (!splits(settings)) return steps;

    // The pieces of the last level are measured too.
    const level = steps.filter(({ eachLevel }) => eachLevel);
    const measuring = level.filter(({ name }) => name.startsWith('measure'));
    const levels = [...Array.from({ length: splitLevels(settings) }, () => level).flat(), ...measuring];
    const split: Step = { name: 'split', dispatch: (pass) => levels.forEach((step) => step.dispatch(pass)) };
    return (steps as Step[]).toSpliced(steps.indexOf(level[0]), level.length, split);
  }

  dispose(): void {
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
    this.tables.release();
    this.maps.dispose();
    this.parts.dispose();
  }

  private get allMaps(): MapBindings[] {
    return [this.maps, ...this.parts.runs.map(({ maps }) => maps)];
  }

  private relink(linked: PreparedMesh): void {
    if (linked === this.linked) return;
    this.linked = linked;
    this.replace('inputSources', linked.sources);
    this.replace('inputOwners', linked.owners);
    this.replace('seams', linked.seams);
  }

  private replace(name: string, contents: number | ArrayBufferView, usage?: number): GPUBuffer {
    this.buffers[name]?.destroy();
    this.bindGroups = undefined;
    return (this.buffers[name] = createStorage(this.device, name, contents, usage));
  }

  private kernelAt(index: number): Kernel {
    return (this.settings.hooks?.program.kernels[index] as Kernel | undefined) ?? this.kernels[index];
  }

  private bind(): NonNullable<Pipeline['bindGroups']> {
    const links = inPieces(this.settings) ? 'piece' : 'input';
    const resources = {
      ...this.buffers,
      owners: this.buffers[`${links}Owners`],
      sources: this.buffers[`${links}Sources`],
      tables: this.tables.resource,
      progress: this.buffers.frame,
      ...this.maps.createResources(),
    };
    const runs = this.parts.runs.map(({ kind, settings, frame, maps }, run) => {
      const bounds = settings.displacement?.layers &&
        measuresLayers(settings) && { givenFactors: this.buffers.parents };
      return { kind, run, own: { ...resources, ...maps.createResources(), ...bounds, frame } };
    });
    return this.kernels.map((_, index) => {
      const [{ each }, kernel] = [passes[index], this.kernelAt(index)];
      if (!each || (each === 'part' && runs.length === 0)) return [{ group: kernel.bind(resources) }];
      return runs
        .filter(({ kind }) => kind === each)
        .map(({ run, own }) => ({ group: kernel.bind(own), run }));
    });
  }
}
