import { bisectionOf } from '../bisection/choice.ts';
import type { Roots } from '../bisection/roots.ts';
import { CONTROL } from '../mesh/controls.ts';
import { withParts } from '../mesh/parts.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import type { Links } from '../mesh/seams.ts';
import { splitLevels } from '../pattern/divisions.ts';
import { patternTables } from '../pattern/tables.ts';
import { indexStride, inPieces, splits, type ResolvedSettings } from '../settings/resolve.ts';
import { sameNumbers } from '../settings/same-settings.ts';
import { givenFactorsOf } from '../subdivision/slot.ts';
import type { Output } from '../types.ts';
import {
  countGroups,
  createMeshBuffers,
  createStorage,
  frameLayout,
  leaseTables,
  totalsLayout,
  workBytes,
  writeBuffer,
} from './buffers.ts';
import type { Size } from './capacity.ts';
import { Kernel, type Resources } from './kernel.ts';
import { MapBindings } from './map-bindings.ts';
import { searchRounds, widthOf } from './node-table.ts';
import { createOutputBuffers } from './output.ts';
import { PartBindings } from './part-bindings.ts';
import { writesIndices, writesVertices } from './passes/pass.ts';
import { measuresLayers, passes, sourceOf } from './passes/passes.ts';
import { planAlike } from './plan-inputs.ts';
import type { Lease } from './shared.ts';
import { modulesFor } from './subdivision/slot.ts';

/** Those whose WGSL is not loaded yet are left out. */
export const compilePasses = (device: GPUDevice): Promise<Kernel[]> =>
  Promise.all(
    passes.map((pass) => sourceOf(pass) && Kernel.compile(device, pass.name, sourceOf(pass)!, pass)),
  ) as Promise<Kernel[]>;

export interface Step {
  name: string;
  dispatch: (pass: GPUComputePassEncoder) => void;
}

/** The plan that the buffers hold, or will once its run is submitted. */
interface KeptPlan {
  id: number;
  settings: ResolvedSettings;
  numbers: number[];
  /** Known once the GPU has reported on this plan. Until then, its run may never be submitted. */
  indexCount?: number;
}

interface Binding {
  resources: Resources;
  /** For each pass, made when it first runs. */
  groups: GPUBindGroup[];
}

const FIRST_HOST_BYTE = 4 * frameLayout.offsetOf('focusFromObject');

let lastPlanId = 0;

/** One mesh's resources on the GPU, bound to the passes. */
export class Pipeline {
  /** By their names in WGSL. */
  readonly buffers: Record<string, GPUBuffer>;
  capacity: Size = { triangles: 0, vertices: 0 };
  pieceCapacity = -1;
  /** The pieces that the next run may make: all that fit, or fewer under a shared budget. */
  pieceLimit = 0;
  readonly width: number;
  /** The triangles and vertices that the output has room for beyond `capacity`, for shared borders. */
  spare = 0;
  /** That of bisection, which has buffers of its own. Otherwise 0. */
  lattice = 0;
  roots?: Roots;
  output!: Output;
  /** What the passes were last bound to. */
  resources!: Resources;
  readonly parts: PartBindings;
  /** Whether shared borders have changed the indices and the draw arguments since they were written. */
  isStitched = false;

  private readonly maps: MapBindings;
  private readonly tables: Lease<GPUBuffer>;
  private settings!: ResolvedSettings;
  private plan?: KeptPlan;
  private givenFactors?: Float32Array;
  /** The mesh, linked for the parts of the settings. */
  private linked: PreparedMesh;
  /** Whose links the input's buffers hold. */
  private links: Links;
  /** The whole mesh's, and then those of each of the parts' runs. */
  private bindings?: Binding[];

  constructor(
    private readonly device: GPUDevice,
    private readonly kernels: Kernel[],
    readonly mesh: PreparedMesh,
  ) {
    this.buffers = createMeshBuffers(device, mesh);
    this.width = widthOf(device);
    this.maps = new MapBindings(device);
    this.parts = new PartBindings(device);
    this.links = this.linked = mesh;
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

  /** Takes the roots that bisection starts from. `resize` must follow. */
  setRoots(roots?: Roots): void {
    if (roots === this.roots) return;
    if (roots?.count !== this.roots?.count) this.pieceCapacity = -1;
    this.roots = roots;
    if (!roots) return;
    const buffer = this.replace('roots', 2 * roots.rings.byteLength);
    writeBuffer(this.device, buffer, roots.rings);
    writeBuffer(this.device, buffer, roots.pieces, roots.rings.byteLength);
  }

  resize(capacity: Size, pieceCapacity: number, lattice: number, spare: number): void {
    if (pieceCapacity !== this.pieceCapacity || lattice !== this.lattice) {
      [this.pieceCapacity, this.lattice] = [pieceCapacity, lattice];
      for (const [name, bytes] of Object.entries(workBytes(this.inputCount, pieceCapacity, lattice > 0)))
        this.replace(name, bytes);
    }
    const { triangles, vertices } = capacity;
    if (triangles === this.capacity.triangles && vertices === this.capacity.vertices && spare === this.spare)
      return;
    [this.capacity, this.spare] = [capacity, spare];
    const size = { triangles: triangles + spare, vertices: vertices + spare };
    const groupCount = countGroups(this.mesh);
    this.output = {
      ...createOutputBuffers(this.mesh, size, (...input) => this.replace(...input)),
      indirectBuffer: this.buffers.totals,
      groupBuffer: groupCount > 1 ? this.buffers.groupDraws : this.buffers.totals,
      groupCount,
      version: (this.output?.version ?? 0) + 1,
    };
  }

  /** Takes the settings for the next steps, and uploads the maps and factors that are new. */
  upload(settings: ResolvedSettings): void {
    const before = this.settings ?? settings;
    if (settings !== this.settings) this.relink(withParts(this.mesh, settings.groups));
    this.uploadLinks(this.roots ?? this.linked);
    // A program's textures are part of its passes' layouts.
    if (settings.hooks?.program !== this.settings?.hooks?.program) this.bindings = undefined;
    const { density } = (this.settings = settings);
    if (this.parts.follow(this.linked, settings)) this.bindings = undefined;
    if (this.maps.follow(settings) || inPieces(before) !== inPieces(settings)) this.bindings = undefined;
    if (density.mode === 'perPatch' && density.factors !== this.givenFactors) {
      this.givenFactors = density.factors;
      this.replace('givenFactors', givenFactorsOf(this.mesh, density.factors));
    }
  }

  /** Uploads the frame, and gives the steps that it needs. `numbers` are all inputs of its plan but the settings. */
  beginRun(frame: ArrayBuffer, numbers: number[]): Step[] {
    const { device, buffers, settings, isStitched } = this;
    let { plan } = this;
    if (!plan || !sameNumbers(plan.numbers, numbers) || !planAlike(plan.settings, settings))
      plan = this.plan = { id: ++lastPlanId, settings, numbers };
    plan.settings = settings;
    this.isStitched = false;
    if (plan.indexCount === undefined) {
      device.queue.writeBuffer(buffers.frame, 0, frameLayout.write({ planId: plan.id }, frame));
      return this.steps;
    }
    device.queue.writeBuffer(buffers.frame, FIRST_HOST_BYTE, frame, FIRST_HOST_BYTE);
    if (isStitched) writeBuffer(device, buffers.totals, Uint32Array.of(plan.indexCount));
    return this.steps.filter(({ name }) => writesVertices(name) || (isStitched && writesIndices(name)));
  }

  /** Takes the totals of a run, as they were read back. */
  confirmPlan(totals: ArrayBuffer): void {
    const { plan } = this;
    if (plan?.id === totalsLayout.read(totals, 'planId')[0])
      plan.indexCount = indexStride(plan.settings) * totalsLayout.read(totals, 'size')[0];
  }

  /** The dispatches of a whole run, in order. */
  get steps(): Step[] {
    const { settings, mesh } = this;
    const bisection = bisectionOf(settings, this.inputCount);
    const posedControls = mesh.deformation ? mesh.controls.length / CONTROL.stride : 0;
    const workload = {
      lattice: this.lattice,
      ...this.capacity,
      posedControls,
      refined: mesh.subdivision ? mesh.subdivision.polynomialPatches + posedControls : 0,
      inputPatches: this.inputCount,
      patches: splits(settings) ? this.pieceLimit : mesh.patchCount,
      width: this.width,
      hasQuads: mesh.quadCount > 0,
      seams: mesh.seams.length,
      groups: this.output.groupCount > 1 ? this.output.groupCount : 0,
      hasExtras: this.output.extras !== undefined,
      hasCustom: this.output.customBuffer !== undefined,
    };
    const [whole, ...ofRuns] = (this.bindings ??= this.bind());
    const { runs } = this.parts;
    const steps = passes.flatMap(({ name, when, threads, each, eachLevel, eachDepth }, index) => {
      const count = threads(workload, settings);
      const isNeeded = (own: ResolvedSettings): boolean => count > 0 && when?.(own, workload) !== false;
      const needed =
        each === 'layer' || (each && runs.length > 0)
          ? ofRuns.filter((_, run) => runs[run].kind === each && isNeeded(runs[run].settings))
          : [whole].filter(() => isNeeded(settings));
      if (needed.length === 0) return [];
      const kernel = this.kernelAt(index);
      const groups = needed.map(({ groups, resources }) => (groups[index] ??= kernel.bind(resources)));
      const rounds =
        eachDepth && bisection
          ? searchRounds(this.inputCount, Math.min(this.pieceLimit, this.width), bisection)
          : 1;
      const dispatch: Step['dispatch'] = (pass) =>
        groups.forEach((group) => kernel.dispatch(pass, group, count, rounds));
      return { name, eachLevel, dispatch };
    });
    if (bisection || !splits(settings)) return steps;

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

  private get inputCount(): number {
    return this.roots?.count ?? this.mesh.patchCount;
  }

  private get allMaps(): MapBindings[] {
    return [this.maps, ...this.parts.runs.map(({ maps }) => maps)];
  }

  private relink(linked: PreparedMesh): void {
    if (linked === this.linked) return;
    this.linked = linked;
    this.replace('seams', linked.seams);
  }

  private uploadLinks(links: Links): void {
    if (links.owners === this.links.owners) return;
    this.links = links;
    this.replace('inputSources', links.sources);
    this.replace('inputOwners', links.owners);
  }

  private replace(name: string, contents: number | ArrayBufferView, usage?: number): GPUBuffer {
    this.buffers[name]?.destroy();
    this.bindings = this.plan = undefined;
    return (this.buffers[name] = createStorage(this.device, name, contents, usage));
  }

  private kernelAt(index: number): Kernel {
    const own = this.settings.hooks?.program.kernels[index] as Kernel | undefined;
    return (own ?? this.kernels[index]).with(modulesFor(this.mesh));
  }

  private bind(): Binding[] {
    const links = inPieces(this.settings) ? 'piece' : 'input';
    const resources = {
      ...this.buffers,
      owners: this.buffers[`${links}Owners`],
      sources: this.buffers[`${links}Sources`],
      tables: this.tables.resource,
      progress: this.buffers.frame,
      // Bisection borrows buffers that are not in use at the time.
      frontier: this.buffers.plans,
      wanted: this.buffers.resolvedFactors,
      lineages: this.buffers.marks,
      ...this.maps.createResources(),
    };
    this.resources = resources;
    const runs = this.parts.runs.map(({ settings, frame, maps }) => {
      const bounds = settings.displacement?.layers &&
        measuresLayers(settings) && { givenFactors: this.buffers.parents };
      return { ...resources, ...maps.createResources(), ...bounds, frame };
    });
    return [resources, ...runs].map((resources) => ({ resources, groups: [] }));
  }
}
