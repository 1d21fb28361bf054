import { bisectionOf } from '../bisection/choice.ts';
import { countedByRoots, rootsOf } from '../bisection/roots.ts';
import { loadSubdivision } from '../load-subdivision.ts';
import { isPreparedFor, prepareFor } from '../mesh/prepare-for.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { countPatches } from '../mesh/validate.ts';
import { splits, type ResolvedSettings } from '../settings/resolve.ts';
import { resolveView, surfaceBounds } from '../settings/view.ts';
import type { Bounds, MeshData, Output, Result, Settings, Stats, View } from '../types.ts';
import { checkMeshFits, checkPatchesFit, countersLayout, totalsLayout, writeBuffer } from './buffers.ts';
import {
  budgetOf,
  fits,
  larger,
  leastSize,
  nextCapacity,
  nextPieceCapacity,
  pieceBudgetOf,
  smaller,
  type Size,
} from './capacity.ts';
import { checkCapacity, resolveFor } from './device-limits.ts';
import { errorIn, GpuFailure } from './errors.ts';
import { DRAW_BYTES } from './flags.ts';
import { frameBytes } from './frame-values.ts';
import type { Kernel } from './kernel.ts';
import { readOutput } from './output.ts';
import { loadAllPasses } from './passes/downloads.ts';
import { compilePasses, Pipeline } from './pipeline.ts';
import { planNumbers } from './plan-inputs.ts';
import { Readback } from './readback.ts';
import { readStatistics, type Run } from './statistics.ts';
import type { TextureSources } from './textures/texture-sources.ts';
import { Timer } from './timer.ts';

/** Tessellates one mesh on the GPU, as often as its settings or the view change. */
export class Tessellator {
  /** @internal */
  pipeline: Pipeline;
  /** A budget below `maxTriangles` that may change in every frame, since it frees no buffer. @internal */
  allowance = Infinity;
  /** How many triangles and vertices may be added behind the output. @internal */
  spare = 0;
  /** The most that the buffers may hold. It is halved after each failed allocation. */
  private affordable: Size = { triangles: Infinity, vertices: Infinity };
  private allocating?: Promise<void>;
  private readonly readback: Readback;
  private readonly timer?: Timer;
  private wanted: Size = { triangles: 0, vertices: 0 };
  private wantedPieces = 0;
  private lastRun?: Run;
  private lastReadRun?: Run;
  private pendingReads = 0;
  private disposed = false;

  private constructor(
    private readonly device: GPUDevice,
    private readonly kernels: Kernel[],
    /** @internal */
    public mesh: PreparedMesh,
    private given: Settings,
    /** @internal */
    public resolved: ResolvedSettings,
    private readonly textures?: TextureSources,
    private readonly data?: MeshData,
  ) {
    this.pipeline = new Pipeline(device, kernels, mesh);
    this.readback = new Readback(device);
    if (device.features.has('timestamp-query')) this.timer = new Timer(device, 1);
    this.allocate();
  }

  /** Prepares the mesh and compiles the shaders for every mode, so that no later call waits. */
  static async create(device: GPUDevice, mesh: MeshData, settings: Settings): Promise<Tessellator> {
    const counts = countPatches(mesh);
    checkPatchesFit(device, counts.patchCount);
    const given = settings && { ...settings };
    // `update` cannot wait for these. A page that tessellates only through Babylon asks for them when it needs them.
    await loadSubdivision();
    await loadAllPasses();
    const textures = new (await import('./textures/texture-sources.ts')).TextureSources(device);
    try {
      const resolve = (): ResolvedSettings =>
        textures.take(given, (taken) => resolveFor(device, taken, counts));
      let resolved = resolve();
      const kernels = compilePasses(device);
      const prepared = prepareFor(mesh, resolved);
      if (await textures.prepare()) resolved = resolve();
      checkCapacity(device, prepared, resolved);
      return new Tessellator(device, await kernels, prepared, given, resolved, textures, { ...mesh });
    } catch (error) {
      textures.dispose();
      throw error;
    }
  }

  /** For a mesh and settings that are prepared already. @internal */
  static of(
    device: GPUDevice,
    kernels: Kernel[],
    mesh: PreparedMesh,
    resolved: ResolvedSettings,
  ): Tessellator {
    return new Tessellator(device, kernels, mesh, resolved, resolved);
  }

  get settings(): Readonly<Settings> {
    return this.given;
  }

  /** Read it after `encode`, which may reallocate the buffers. */
  get output(): Output {
    return this.pipeline.output;
  }

  /** A box in object space that holds the surface under the current settings, from any camera. */
  bounds(view?: Pick<View, 'world' | 'pose'>): Bounds {
    return surfaceBounds(this.mesh, this.resolved, view);
  }

  /** Top-level keys replace the current ones, and `undefined` removes one. If it throws, nothing changes. */
  update(settings: Partial<Settings>): void {
    this.checkAlive();
    const given = { ...this.given, ...settings };
    const { device, textures, data } = this;
    let { mesh } = this;
    this.resolved = textures!.take(given, (taken) => {
      if (isPreparedFor(mesh, taken)) return checkCapacity(device, mesh, resolveFor(device, taken, mesh));
      const resolved = resolveFor(device, taken, countPatches(data!));
      checkMeshFits(device, (mesh = prepareFor(data!, resolved)));
      return checkCapacity(device, mesh, resolved);
    });
    this.mesh = mesh;
    this.given = given;
  }

  /**
   * Records the passes: where no factor can have changed, only those that write vertices. Call it at most once for each
   * submit. It never waits.
   */
  encode(encoder: GPUCommandEncoder, view?: View): void {
    this.checkAlive();
    const { device, mesh, resolved, timer } = this;
    const resolvedView = resolveView(view, resolved, mesh);
    // Buffers grow from the statistics, whether or not the caller asks for them. A lost device is the caller's to see.
    if (this.lastRun !== this.lastReadRun && this.pendingReads === 0) this.stats().catch(() => undefined);

    if (this.pipeline.mesh !== mesh) this.replacePipeline();
    const { pipeline } = this;
    const run = this.allocate();
    const frame = frameBytes(
      countedByRoots(mesh, pipeline.roots),
      resolved,
      resolvedView,
      run,
      pipeline.width,
    );
    const sizes = [run.budget, run.limit].flatMap(({ triangles, vertices }) => [triangles, vertices]);
    const steps = pipeline.beginRun(frame, planNumbers(resolved, resolvedView).concat(sizes, run.pieceLimit));
    pipeline.parts.writeFrames(frame, resolvedView);
    if (resolvedView.pose) writeBuffer(device, pipeline.buffers.pose, resolvedView.pose);
    this.textures?.encode(encoder);
    const pass = encoder.beginComputePass({ label: 'tessellation', timestampWrites: timer?.span(0) });
    for (const step of steps) step.dispatch(pass);
    pass.end();
    timer?.resolve(encoder);
    this.lastRun = run;
  }

  /** The statistics of the last submitted `encode`. */
  async stats(): Promise<Stats> {
    const run = this.checkEncoded();
    const { totals, counters } = this.pipeline.buffers;
    const regions = [
      { buffer: totals, bytes: totalsLayout.byteLength },
      { buffer: counters, bytes: countersLayout.byteLength },
      { buffer: this.output.groupBuffer, bytes: DRAW_BYTES * this.output.groupCount },
      ...(this.timer ? [{ buffer: this.timer.buffer, bytes: this.timer.buffer.size }] : []),
    ];
    this.lastReadRun = run;
    this.pendingReads++;
    try {
      const [bytes, mayWrapOtherwise] = await Promise.all([
        this.readback.readSmall(regions),
        this.textures?.measure(),
      ]);
      if (mayWrapOtherwise && !this.disposed) this.update({});
      this.pipeline.confirmPlan(bytes[0]);
      const { stats, wanted, wantedPieces } = readStatistics(run, bytes);
      [this.wanted, this.wantedPieces] = [wanted, run.lattice === this.pipeline.lattice ? wantedPieces : 0];
      const [, uploadError] = await Promise.all([this.allocating, this.pipeline.uploadError()]);
      if (uploadError) throw new GpuFailure('take the maps', uploadError);
      stats.budget.growing ||= !fits(run.capacity, this.affordable);
      return stats;
    } finally {
      this.pendingReads--;
    }
  }

  /** The mesh of the last submitted `encode`. */
  async read(): Promise<Result> {
    this.checkEncoded();
    const range = this.stats().then((stats) => {
      if (stats.patches.total > 0) return { stats, firstVertex: 0, firstIndex: 0 };
      throw new GpuFailure('run the passes', "they were never submitted, or the device's errors say why.");
    });
    return readOutput(this.readback, this.output, this.mesh, range);
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.pipeline.dispose();
    this.textures?.dispose();
    this.readback.dispose();
    this.timer?.dispose();
  }

  private replacePipeline(): void {
    const old = this.pipeline;
    // The output's version goes on counting.
    this.pipeline = Object.assign(new Pipeline(this.device, this.kernels, this.mesh), { output: old.output });
    this.wantedPieces = 0;
    old.dispose();
  }

  private allocate(): Run {
    const { resolved, pipeline } = this;
    const room = Math.min(resolved.maxTriangles, this.allowance, this.affordable.triangles);
    pipeline.setRoots(rootsOf(this.mesh, resolved, room));
    const mesh = countedByRoots(this.mesh, pipeline.roots);
    const least = leastSize(mesh, resolved);
    const { triangles, vertices } = budgetOf(this.device, mesh, resolved.maxTriangles);
    const allowed = smaller({ triangles, vertices: vertices - this.spare }, larger(this.affordable, least));
    const budget = {
      ...allowed,
      triangles: Math.min(allowed.triangles, Math.max(this.allowance, least.triangles)),
    };
    const next = nextCapacity(mesh, resolved, budget, pipeline.capacity, this.wanted);
    const pieceBudget = pieceBudgetOf(this.device, mesh, resolved, budget);
    const lattice = bisectionOf(resolved, mesh.patchCount)?.lattice ?? 0;
    // Pieces of one size say nothing of how many there will be of another.
    if (lattice !== pipeline.lattice) this.wantedPieces = 0;
    const heldPieces = lattice === pipeline.lattice ? pipeline.pieceCapacity : 0;
    const pieceLimit = nextPieceCapacity(mesh, resolved, pieceBudget, heldPieces, this.wantedPieces);
    const keptPieces = Math.min(heldPieces, pieceBudgetOf(this.device, mesh, resolved, allowed));
    const enough = larger(next, leastSize(mesh, resolved, Math.max(pieceLimit, mesh.patchCount)));
    this.resize(
      larger(enough, smaller(pipeline.capacity, allowed)),
      Math.max(pieceLimit, keptPieces),
      least,
      lattice,
    );
    pipeline.pieceLimit = pieceLimit;
    pipeline.upload(resolved);
    const { capacity, bufferBytes } = pipeline;
    return {
      patchCount: this.mesh.patchCount,
      cage: this.mesh.subdivision?.stats,
      maxTriangles: Math.min(resolved.maxTriangles, this.allowance),
      limit: smaller(capacity, budget),
      pokes: resolved.poke !== undefined,
      isolines: resolved.isolines !== undefined,
      splits: splits(resolved),
      lattice,
      pieceBudget,
      pieceLimit,
      budget,
      capacity,
      bufferBytes,
      mapBytes: pipeline.mapBytes,
    };
  }

  private resize(capacity: Size, pieces: number, least: Size, lattice: number): void {
    const { device, pipeline } = this;
    if (
      fits(capacity, pipeline.capacity) &&
      fits(pipeline.capacity, capacity) &&
      pieces === pipeline.pieceCapacity &&
      lattice === pipeline.lattice &&
      this.spare <= pipeline.spare
    )
      return;
    this.allocating = errorIn(device, () => pipeline.resize(capacity, pieces, lattice, this.spare)).then(
      (error) => {
        if (!error) return;
        const half = { triangles: capacity.triangles >> 1, vertices: capacity.vertices >> 1 };
        this.affordable = smaller(this.affordable, larger(half, least));
      },
    );
  }

  private checkAlive(): void {
    if (this.disposed) throw new Error('This Tessellator was disposed. Create a new one.');
  }

  private checkEncoded(): Run {
    this.checkAlive();
    if (!this.lastRun)
      throw new Error('Nothing has been tessellated yet. Call encode() and submit it first.');
    return this.lastRun;
  }
}
