/** Tessellates many meshes with one run of the passes. Each gets the triangles that it would get alone. */
import { resolvePose } from '../../mesh/pose.ts';
import type { PreparedMesh } from '../../mesh/prepare.ts';
import { LEVEL_COUNT } from '../../pattern/factors.ts';
import { patternTables } from '../../pattern/tables.ts';
import { pokeFactor, TRACK_CELLS, type ResolvedSettings } from '../../settings/resolve.ts';
import {
  isShapedByWorld,
  moveView,
  plainView,
  resolveView,
  type MeshView,
  type ResolvedView,
} from '../../settings/view.ts';
import { givenFactorsOf } from '../../subdivision/slot.ts';
import type { Output, Pose, Result } from '../../types.ts';
import { createStorage, frameLayout, leaseTables, totalsLayout, writeBuffer } from '../buffers.ts';
import { budgetOf, expectedSize, fits, larger, leastSize, smaller, type Size } from '../capacity.ts';
import { errorIn, GpuFailure } from '../errors.ts';
import { BUFFER, CHUNK_SIZE, DRAW_BYTES, WORKGROUP_SIZE } from '../flags.ts';
import { frameBytes } from '../frame-values.ts';
import type { Kernel } from '../kernel.ts';
import { MapBindings } from '../map-bindings.ts';
import { createOutputBuffers, readOutput, type OutputRange } from '../output.ts';
import { writesVertices } from '../passes/pass.ts';
import { dependenciesOf, planAlike, type Dependencies } from '../plan-inputs.ts';
import { Readback } from '../readback.ts';
import type { Lease } from '../shared.ts';
import { modulesFor } from '../subdivision/slot.ts';
import { Timer } from '../timer.ts';
import { BatchInputs, type Starts } from './inputs.ts';
import { batchPasses } from './passes.ts';
import { Records } from './records.ts';
import { BatchReport, type BatchRun } from './report.ts';

const MAX_MEMBERS = 16_384;
const CHUNK_BYTES = 20;
const FIRST_GUESS = 2 ** 17;
const HEADROOM = 1.5;

export interface Member {
  readonly mesh: PreparedMesh;
  readonly at: Starts;
  active: boolean;
  settings?: ResolvedSettings;
  view?: ResolvedView;
  dependencies?: Dependencies;
  pose?: Pose;
  /** The matrix that `view` was resolved for. */
  world?: number[];
  /** What its own settings and the device allow, and what it needs if no patch is cut. */
  budget: Size;
  least: Size;
  /** The size that is known before any run: exact for a fixed density, and otherwise the least. */
  expected: Size;
}

const nothing: Size = { triangles: 0, vertices: 0 };

export class Batch {
  readonly members = new Set<Member>();
  /** `groupBuffer` holds a member's draw arguments from `at.group` on. */
  output!: Output;
  /** The most that the buffers may hold. It is halved after each failed allocation. */
  limit: Size;

  private readonly inputs: BatchInputs;
  private readonly records = new Records();
  private readonly maps: MapBindings;
  private readonly tables: Lease<GPUBuffer>;
  private readonly readback: Readback;
  private readonly timer?: Timer;
  private readonly buffers: Record<string, GPUBuffer> = {};
  private capacity = nothing;
  private wanted = nothing;
  private allocating?: Promise<void>;
  /** What follows from the set of active members and their settings. */
  private schedule?: {
    passes: number[];
    readsHeights: boolean;
    least: Size;
    expected: Size;
    members: number;
  };
  private bindGroups: (GPUBindGroup | undefined)[] = [];
  private lastRun?: BatchRun;
  /** It rises with each change of an input of the members' plans. Where the GPU has reported this one, they are kept. */
  private planId = 1;
  private reportedPlanId = 0;
  private readonly kernels: Kernel[];

  /** Every member must have the `batchKey` of this mesh and these settings. */
  constructor(
    private readonly device: GPUDevice,
    kernels: Kernel[],
    private readonly like: { mesh: PreparedMesh; settings: ResolvedSettings },
  ) {
    this.kernels = kernels.map((kernel) =>
      kernel.with(like.settings.hooks?.program.modules).with(modulesFor(like.mesh)),
    );
    this.inputs = new BatchInputs(device, like.mesh);
    this.maps = new MapBindings(device);
    this.tables = leaseTables(device, patternTables());
    this.readback = new Readback(device);
    if (device.features.has('timestamp-query')) this.timer = new Timer(device, 1);
    this.limit = budgetOf(device, like.mesh, Infinity);
    this.replace('totals', totalsLayout.byteLength, BUFFER.uniform);
    this.replace('capacity', 12, BUFFER.uniform);
    this.replace('chunkSums', 8 * (LEVEL_COUNT + 1));
    this.replace('tracks', 4 * TRACK_CELLS ** 2, BUFFER.uniform);
    // Shared passes bind these two, and read neither in a batch.
    this.replace('frame', frameLayout.byteLength, BUFFER.uniform);
    this.replace('pieces', 0);
  }

  hasRoomFor(mesh: PreparedMesh): boolean {
    // Whatever the settings, the members' own triangles must fit the output.
    const patches = this.inputs.arenas.patch.end + mesh.patchCount + CHUNK_SIZE * (this.members.size + 1);
    return (
      this.members.size < MAX_MEMBERS && 4 * patches <= this.limit.vertices && this.inputs.hasRoomFor(mesh)
    );
  }

  /** Call `update` for the new member before the next `encode`. */
  add(mesh: PreparedMesh): Member {
    const member = {
      mesh,
      at: this.inputs.add(mesh),
      active: true,
      budget: nothing,
      least: nothing,
      expected: nothing,
    };
    this.members.add(member);
    this.planId++;
    this.schedule = undefined;
    this.bindGroups = [];
    return member;
  }

  remove(member: Member): void {
    this.members.delete(member);
    this.planId++;
    this.inputs.remove(member.mesh, member.at);
    this.records.clear(member.at);
    this.schedule = undefined;
  }

  /** An inactive member keeps its input on the GPU, and has no output. */
  setActive(member: Member, active: boolean): void {
    if (active === member.active) return;
    member.active = active;
    this.planId++;
    this.records.setPatchCount(member.at, active ? member.mesh.patchCount : 0);
    this.schedule = undefined;
  }

  /** With the same settings object as before, this is cheap enough for every member in every frame. A pose must not change in place. */
  update(member: Member, settings: ResolvedSettings, view: MeshView, allowance: number): void {
    const { mesh, at } = member;
    this.setActive(member, true);
    const isReshaped = isShapedByWorld(settings) && member.world?.some((value, i) => value !== view.world[i]);
    const isNew = settings !== member.settings || isReshaped;
    if (isNew) this.configure(member, settings, view);
    moveView(member.view!, settings, view);
    member.view!.time = view.time ?? 0;
    const [{ focus, pose }, budget] = [member.dependencies!, this.budgetOf(member, allowance).triangles];
    if ((pose && view.pose !== member.pose) || !this.records.plansAlike(at, member.view!, budget, focus))
      this.planId++;
    member.pose = view.pose;
    if (isNew)
      this.records.set(
        at,
        frameBytes(mesh, settings, member.view!, {
          budget: member.budget,
          limit: member.budget,
          pieceLimit: 0,
        }),
      );
    this.records.move(at, member.view!, budget);
    if (mesh.deformation)
      this.inputs.arenas.pose.write('pose', at.pose, resolvePose(mesh.deformation, view.pose));
  }

  /** Records the passes. Call it at most once for each submit. It never waits. */
  encode(encoder: GPUCommandEncoder): void {
    const { device, timer, inputs, buffers, kernels } = this;
    const schedule = (this.schedule ??= this.makeSchedule());
    this.allocate(schedule);
    this.maps.uploadChanges();
    this.records.upload(inputs.arenas.member);
    const { vertices } = this.capacity;
    const triangles = this.capacity.triangles / pokeFactor(this.like.settings);
    if (schedule.readsHeights) this.planId++;
    const keepsPlans = this.planId === this.reportedPlanId;
    writeBuffer(
      device,
      buffers.capacity,
      Uint32Array.of(triangles / CHUNK_SIZE, vertices / CHUNK_SIZE, this.planId),
    );
    const threads = {
      members: WORKGROUP_SIZE * inputs.arenas.member.end,
      vertices,
      triangles,
      trackCells: TRACK_CELLS ** 2,
    };

    encoder.clearBuffer(buffers.chunkSums);
    const pass = encoder.beginComputePass({ label: 'tessellation batch', timestampWrites: timer?.span(0) });
    for (const index of schedule.passes) {
      if (keepsPlans && !writesVertices(batchPasses[index].name)) continue;
      this.bindGroups[index] ??= kernels[index].bind({
        ...inputs.buffers,
        ...buffers,
        ...this.maps.createResources(),
        tables: this.tables.resource,
      });
      kernels[index].dispatch(pass, this.bindGroups[index], threads[batchPasses[index].over ?? 'members']);
    }
    pass.end();
    encoder.copyBufferToBuffer(buffers.capacity, 8, buffers.totals, 4 * totalsLayout.offsetOf('planId'), 4);
    timer?.resolve(encoder);
    const bufferBytes = Object.values({ ...inputs.buffers, ...buffers }).reduce(
      (sum, { size }) => sum + size,
      this.tables.resource.size,
    );
    this.lastRun = {
      members: schedule.members,
      capacity: this.capacity,
      bufferBytes,
      mapBytes: this.maps.bytes,
    };
  }

  /** What the last submitted `encode` made. The buffers grow from this. */
  async report(): Promise<BatchReport> {
    const run = this.lastRun!;
    const { member, group } = this.inputs.arenas;
    const whole = [
      this.buffers.totals,
      member.buffers.reports,
      group.buffers.groupDraws,
      this.timer?.buffer ?? [],
    ].flat();
    const bytes = await this.readback.readSmall(whole.map((buffer) => ({ buffer, bytes: buffer.size })));
    const report = new BatchReport(run, bytes);
    [this.reportedPlanId] = totalsLayout.read(bytes[0], 'planId');
    const [, uploadError] = await Promise.all([this.allocating, this.maps.uploadError]);
    if (uploadError) throw new GpuFailure('take the maps', uploadError);
    this.wanted = { ...report.wanted, triangles: report.wanted.triangles * pokeFactor(this.like.settings) };
    report.growing = !fits(smaller(this.wanted, this.limit), run.capacity) || !fits(run.capacity, this.limit);
    return report;
  }

  /** Whether the members asked for more than the device can give them together. */
  get overflows(): boolean {
    return !fits(this.wanted, this.limit);
  }

  rangeOf(report: BatchReport, member: Member, allowance: number): OutputRange {
    const { maxTriangles, poke, isolines } = member.settings!;
    return report.rangeOf(member.mesh, member.at, {
      budget: this.budgetOf(member, allowance),
      maxTriangles: Math.min(maxTriangles, allowance),
      pokes: poke !== undefined,
      isolines: isolines !== undefined,
    });
  }

  read(member: Member, range: OutputRange | Promise<OutputRange>): Promise<Result> {
    return readOutput(this.readback, this.output, member.mesh, range);
  }

  dispose(): void {
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
    for (const part of [this.inputs, this.maps, this.readback, this.timer]) part?.dispose();
    this.tables.release();
  }

  private budgetOf({ budget, least }: Member, allowance: number): Size {
    return allowance >= budget.triangles
      ? budget
      : { ...budget, triangles: Math.max(allowance, least.triangles) };
  }

  private configure(member: Member, settings: ResolvedSettings, view: MeshView): void {
    const { mesh, at } = member;
    const { density } = settings;
    if (settings !== member.settings) {
      if (!member.settings || !planAlike(member.settings, settings)) this.planId++;
      member.dependencies = dependenciesOf(settings);
      member.budget = budgetOf(this.device, mesh, settings.maxTriangles);
      member.least = leastSize(mesh, settings);
      const isKnown =
        density.mode === 'fixed' && settings.cull === 'none' && mesh.quadCount === 0 && !settings.isolines;
      member.expected = isKnown ? expectedSize(mesh, settings, member.budget) : member.least;
      if (density.mode === 'perPatch')
        this.inputs.arenas.patch.write('givenFactors', at.patch, givenFactorsOf(mesh, density.factors));
      if (this.maps.follow(settings)) this.bindGroups = [];
      this.schedule = undefined;
    }
    member.settings = settings;
    member.world = Array.from(view.world);
    member.view = resolveView(plainView(view), settings, mesh);
  }

  private makeSchedule(): NonNullable<Batch['schedule']> {
    const active = [...this.members].filter(({ active }) => active);
    const needed = batchPasses.flatMap(({ when }, index) =>
      !when || active.some(({ settings, mesh }) => when(settings!, mesh)) ? index : [],
    );
    const padding = CHUNK_SIZE * pokeFactor(this.like.settings);
    const sum = (key: 'least' | 'expected'): Size => ({
      triangles: active.reduce((total, member) => total + member[key].triangles + padding, 0),
      vertices: active.reduce((total, member) => total + member[key].vertices + CHUNK_SIZE, 0),
    });
    return {
      passes: needed.filter((index, i) => batchPasses[index].name !== batchPasses[needed[i + 1]]?.name),
      readsHeights: active.some(({ dependencies }) => dependencies!.heights),
      least: sum('least'),
      expected: sum('expected'),
      members: active.length,
    };
  }

  private allocate({ least, expected }: NonNullable<Batch['schedule']>): void {
    const { capacity: old, wanted } = this;
    const next = (key: keyof Size): number => {
      const needed = Math.max(wanted[key], expected[key]);
      return needed > old[key] ? Math.max(Math.ceil(HEADROOM * needed), FIRST_GUESS) : old[key];
    };
    const capacity = larger(
      smaller({ triangles: next('triangles'), vertices: next('vertices') }, this.limit),
      least,
    );
    if (!fits(capacity, old) || !fits(old, capacity)) this.resize(capacity, least);
    const { groupDraws } = this.inputs.arenas.group.buffers;
    if (this.output.groupBuffer !== groupDraws)
      this.output = { ...this.output, groupBuffer: groupDraws, groupCount: groupDraws.size / DRAW_BYTES };
  }

  private resize(capacity: Size, least: Size): void {
    this.capacity = capacity;
    this.allocating = errorIn(this.device, () => {
      this.replace(
        'chunks',
        2 * CHUNK_BYTES * Math.ceil(Math.max(capacity.triangles, capacity.vertices) / CHUNK_SIZE + 1),
      );
      this.output = {
        ...createOutputBuffers(this.like.mesh, capacity, (...input) => this.replace(...input)),
        indirectBuffer: this.buffers.totals,
        groupBuffer: this.buffers.totals,
        groupCount: 0,
        version: (this.output?.version ?? 0) + 1,
      };
    }).then((error) => {
      const half = { triangles: capacity.triangles >> 1, vertices: capacity.vertices >> 1 };
      if (error) this.limit = smaller(this.limit, larger(half, least));
    });
  }

  private replace(name: string, bytes: number, usage?: number): GPUBuffer {
    this.buffers[name]?.destroy();
    this.bindGroups = [];
    this.planId++;
    return (this.buffers[name] = createStorage(this.device, name, bytes, usage));
  }
}
