import { batchKey } from '../../core/gpu/batch/key.ts';
import { checkMeshFits, checkPatchesFit, uploadedAhead } from '../../core/gpu/buffers.ts';
import { checkCapacity, resolveFor } from '../../core/gpu/device-limits.ts';
import { BUCKET_COUNT } from '../../core/gpu/flags.ts';
import type { InstanceSorter } from '../../core/gpu/instances/instance-sorter.ts';
import type { Kernel } from '../../core/gpu/kernel.ts';
import { downloadFor, loadAllPasses, type Download } from '../../core/gpu/passes/downloads.ts';
import { compileLines, type Lines } from '../../core/gpu/passes/lines.ts';
import { compilePasses } from '../../core/gpu/pipeline.ts';
import { runToFullSize } from '../../core/gpu/tessellate.ts';
import { Tessellator } from '../../core/gpu/tessellator.ts';
import { errorPyramidSteps } from '../../core/heightfield/error-pyramid.ts';
import { isGpuMap } from '../../core/heightfield/gpu-map.ts';
import { prepareFor } from '../../core/mesh/prepare-for.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { countPatches } from '../../core/mesh/validate.ts';
import { checkBudget, inPieces, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { plainView, type MeshView } from '../../core/settings/view.ts';
import type { MeshData, Result, Settings, Stats } from '../../core/types.ts';
import { inSlices, isLarge } from '../slices.ts';
import { Stitchers } from '../stitchers.ts';
import type { GpuStitcher, Scheduler, Surface } from '../surface.ts';
import type { BatchRunner } from './batch-runner.ts';
import type { Crowds } from './crowds.ts';
import { DrawArguments } from './draw-arguments.ts';
import type { GpuHost, Runner } from './runner.ts';
import { SingleRunner } from './single-runner.ts';

// Fewer surfaces of a kind than this are faster each on its own.
const LEAST_BATCH = 4;
// Until batches are downloaded, this many surfaces of a kind run alone. More would take too much memory, so they wait.
const MOST_STAND_INS = BUCKET_COUNT;

interface Placement {
  runner: Runner;
  mesh: PreparedMesh;
  settings: ResolvedSettings;
}

/** A surface that shares its borders needs buffers of its own. */
const keyOf = ({ mesh, settings, joint }: Surface): string | undefined =>
  joint ? undefined : batchKey(mesh, settings);

const isBatch = (runner: Runner): runner is BatchRunner => !(runner instanceof SingleRunner);

/** Gives each surface a runner, and submits the passes of those that have changed ahead of the engine's own work. */
export class GpuScheduler implements Scheduler {
  readonly isImmediate = true;
  /** Set where draws are replayed, and so do not ask for their lines. */
  keepsLinesCurrent = false;
  /** Whether surfaces or instances wait for the code for crowds. */
  isLoading = false;
  private crowds?: Crowds;
  private loading?: Promise<void>;
  private readonly downloads = new Map<Download, Promise<void>>();
  private readonly downloaded = new Set<Download>();
  private readonly failed = new Set<Download>();
  private preparedMeshes = 0;
  /** Surfaces that run alone, or not at all, until there are batches. */
  private readonly unbatched = new Set<Surface>();
  private readonly placements = new Map<Surface, Placement>();
  private readonly runners = new Set<Runner>();
  private readonly stitchers = new Stitchers((borders) => borders.stitchOnGpu(this.device));

  private constructor(
    readonly device: GPUDevice,
    private readonly host: GpuHost,
    private readonly kernels: { single: Kernel[]; lines: Kernel },
  ) {}

  /** Compiles the shaders that need no download, so that no later call waits for them. */
  static async create(device: GPUDevice, host: GpuHost): Promise<GpuScheduler> {
    const [single, lines] = await Promise.all([compilePasses(device), compileLines(device)]);
    return new GpuScheduler(device, host, { single, lines });
  }

  check(data: MeshData, settings: Settings, prepared?: PreparedMesh): ResolvedSettings {
    const counts = countPatches(data, prepared);
    checkPatchesFit(this.device, counts.patchCount);
    return resolveFor(this.device, settings, counts);
  }

  prepare(data: MeshData, settings: Settings, prepared?: PreparedMesh): ReturnType<Scheduler['prepare']> {
    const resolved = this.check(data, settings, prepared);
    const mesh = prepared ?? prepareFor(data, resolved);
    checkBudget(resolved, mesh.patchCount);
    checkMeshFits(this.device, mesh);
    return { mesh, resolved: checkCapacity(this.device, mesh, resolved) };
  }

  resolve(mesh: PreparedMesh, settings: Settings): ResolvedSettings {
    return checkCapacity(this.device, mesh, resolveFor(this.device, settings, mesh));
  }

  async warmUp(mesh: PreparedMesh, settings: ResolvedSettings, hasInstances: boolean): Promise<void> {
    if (++this.preparedMeshes >= LEAST_BATCH || hasInstances) await this.loadCrowds();
    await this.whenAble(settings, true);
    if (isLarge(mesh.patchCount))
      await (await import('./upload-in-slices.ts')).uploadInSlices(this.device, mesh);
    // The first run would otherwise make the whole error pyramid, and hold up its frame.
    const { displacement } = settings;
    if (displacement && !isGpuMap(displacement.map) && inPieces(settings))
      await inSlices(errorPyramidSteps(displacement.map, displacement.wrap));
  }

  /** Frees what `warmUp` has uploaded, if no run has taken it. */
  discardUpload(mesh: PreparedMesh): void {
    for (const buffer of Object.values(uploadedAhead.get(mesh)?.buffers ?? {})) buffer.destroy();
    uploadedAhead.delete(mesh);
  }

  /** Waits for the passes that these settings need. Every frame asks, so only `retries` starts a failed download again. */
  whenAble(settings: ResolvedSettings, retries = false): Promise<void> | undefined {
    const download = downloadFor(settings);
    if (!download || this.downloaded.has(download) || this.downloaded.has(loadAllPasses)) return undefined;
    if (!this.downloads.has(download) || (retries && this.failed.delete(download))) {
      const compiled = download().then(async () => {
        // Another download may have ended meanwhile.
        (await compilePasses(this.device)).forEach((kernel, k) => (this.kernels.single[k] ??= kernel));
        this.downloaded.add(download);
      });
      compiled.catch((error) => {
        this.failed.add(download);
        this.host.error(`The passes that split, measure or layer patches did not load: ${error}`);
      });
      this.downloads.set(download, compiled);
    }
    return this.downloads.get(download);
  }

  run(all: Surface[]): void {
    const surfaces = all.some(({ settings }) => this.whenAble(settings)) ? this.withoutWaiting(all) : all;
    this.stitchers.follow(surfaces);
    this.assignRunners(surfaces);
    for (const runner of this.runners) if (isBatch(runner)) runner.beginFrame();
    const stale = new Set<Runner>();
    for (const surface of surfaces) {
      const runner = this.placements.get(surface)?.runner;
      if (!runner) continue;
      runner.follow(surface);
      surface.change = 'none';
      if (runner.isStale) stale.add(runner);
    }
    const stitchers = [...this.stitchers.all.values()];
    if (stale.size === 0 && !stitchers.some(({ isStale }) => isStale)) return;
    this.submit((encoder) => {
      for (const runner of stale) runner.encode(encoder);
      for (const stitcher of stitchers) this.stitch(encoder, stitcher, stale);
    });
    for (const stitcher of stitchers) void stitcher.followReports();
    for (const runner of stale) {
      if (this.keepsLinesCurrent && runner.hasLines) runner.currentLines(this.kernels.lines);
      void runner.followReports();
    }
  }

  submit(record: (encoder: GPUCommandEncoder) => void): void {
    this.host.flush();
    const encoder = this.device.createCommandEncoder({ label: 'tessellation' });
    record(encoder);
    this.device.queue.submit([encoder.finish()]);
  }

  /** A number that changes whenever the surface's draw arguments may have. */
  runOf(surface: Surface): number {
    return this.placements.get(surface)?.runner.run ?? 0;
  }

  linesOf(surface: Surface): Lines {
    return this.placements.get(surface)!.runner.currentLines(this.kernels.lines);
  }

  createTessellator(mesh: PreparedMesh, settings: ResolvedSettings): Tessellator {
    return Tessellator.of(this.device, this.kernels.single, mesh, settings);
  }

  /** Gives nothing until its code is downloaded. */
  createSorter(): InstanceSorter | undefined {
    void this.loadCrowds();
    return this.crowds?.createSorter();
  }

  createDrawArguments(): DrawArguments {
    return new DrawArguments(this.device);
  }

  isSettled(surface: Surface): boolean {
    const runner = this.placements.get(surface)?.runner;
    const isMade = surface.change === 'none' && surface.output !== undefined;
    const isInPlace = !this.isLoading && !this.unbatched.has(surface);
    return isMade && isInPlace && Boolean(runner?.isSettled) && this.stitchers.isSettled(surface);
  }

  async read(surface: Surface): Promise<Result> {
    const placement = this.placements.get(surface);
    // A run of its own would not be stitched.
    if (this.whenAble(surface.settings) && !(surface.joint && placement))
      return this.runOnce(surface.mesh, surface.settings, surface.view);
    if (!placement && !this.unbatched.has(surface))
      throw new Error('Nothing has been tessellated yet. Render a frame first.');
    return placement?.runner.read(surface) ?? this.runOnce(surface.mesh, surface.settings, surface.view);
  }

  async runOnce(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView): Promise<Result> {
    const own = plainView({ ...view, world: Array.from(view.world) });
    await this.whenAble(settings);
    const tessellator = this.createTessellator(mesh, settings);
    try {
      await runToFullSize(this.device, tessellator, own);
      return await tessellator.read();
    } finally {
      tessellator.dispose();
    }
  }

  async countOnce(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView): Promise<Stats> {
    await this.whenAble(settings);
    const tessellator = this.createTessellator(mesh, settings);
    return runToFullSize(this.device, tessellator, plainView(view)).finally(() => tessellator.dispose());
  }

  release(surface: Surface): void {
    this.unbatched.delete(surface);
    const runner = this.placements.get(surface)?.runner;
    if (!runner) return;
    this.placements.delete(surface);
    surface.output = undefined;
    surface.change = 'more';
    runner.remove(surface);
    if (runner.size > 0) return;
    this.host.flush();
    runner.dispose();
    this.runners.delete(runner);
  }

  dispose(): void {
    for (const surface of [...this.placements.keys()]) this.release(surface);
    this.stitchers.follow([]);
  }

  /** A surface that waits for its passes keeps its last triangles. So do those joined to it, or their borders would open. */
  private withoutWaiting(all: Surface[]): Surface[] {
    const waiting = new Set(all.filter(({ settings }) => this.whenAble(settings)));
    const held = new Set([...waiting].flatMap(({ joint }) => joint?.borders ?? []));
    const isHeld = ({ joint, output }: Surface): boolean =>
      Boolean(joint && output && held.has(joint.borders));
    return all.filter((surface) => !waiting.has(surface) && !isHeld(surface));
  }

  /** If the download fails, every surface runs alone, and the CPU sorts instances. */
  private loadCrowds(): Promise<void> {
    this.isLoading ||= !this.loading;
    return (this.loading ??= import('./crowds.ts')
      .then(async ({ compileCrowds }) => void (this.crowds = await compileCrowds(this.device, this.host)))
      .catch((error) => this.host.error(`Batches did not load, so each mesh runs on its own: ${error}`))
      .finally(() => (this.isLoading = false)));
  }

  /** Adds the runners whose output it changes to those that `ran`. */
  private stitch(encoder: GPUCommandEncoder, stitcher: GpuStitcher, ran: Set<Runner>): void {
    const runnerOf = (surface: Surface): SingleRunner => this.placements.get(surface)!.runner as SingleRunner;
    const surfaces = [...ran].flatMap((runner) => (runner instanceof SingleRunner ? runner.surface : []));
    for (const surface of stitcher.encode(encoder, surfaces, (each) => runnerOf(each).tessellator.pipeline)) {
      runnerOf(surface).noteRun();
      ran.add(runnerOf(surface));
    }
  }

  /** Finds a runner for each surface that is new, or no longer suits the one that it has. */
  private assignRunners(surfaces: Surface[]): void {
    for (const runner of [...this.runners])
      if (isBatch(runner) && runner.excess.length > 0) this.split(runner);
    const unassigned = new Map<string | undefined, Surface[]>();
    for (const surface of surfaces) {
      const placement = this.placements.get(surface);
      const isSameMesh = placement?.mesh === surface.mesh;
      const mustLeaveBatch = surface.joint && placement?.runner.key !== undefined;
      const mayJoinBatch = !this.isLoading && this.unbatched.delete(surface);
      if (isSameMesh && placement.settings === surface.settings && !mustLeaveBatch && !mayJoinBatch) continue;
      const key = keyOf(surface);
      if (isSameMesh && key === placement.runner.key && !mayJoinBatch) placement.settings = surface.settings;
      else if (unassigned.has(key)) unassigned.get(key)!.push(surface);
      else unassigned.set(key, [surface]);
    }
    for (const [key, group] of unassigned) this.assignGroup(key, group);
  }

  private assignGroup(key: string | undefined, group: Surface[]): void {
    const alike = [...this.runners].filter((runner) => key !== undefined && runner.key === key);
    const batch = alike.findLast(isBatch);
    const singles = alike.flatMap((runner) =>
      runner instanceof SingleRunner && keyOf(runner.surface) === key ? runner.surface : [],
    );
    const all = [...new Set([...singles, ...group])];
    const isCrowd = key !== undefined && all.length >= LEAST_BATCH;
    if (isCrowd) void this.loadCrowds();
    if (key !== undefined && batch) this.addToBatches(key, group, batch);
    else if (isCrowd && this.crowds) this.addToBatches(key, all);
    else if (isCrowd && this.isLoading) this.addStandIns(key, all);
    else for (const surface of group) this.addSingle(key, surface);
  }

  private addStandIns(key: string, surfaces: Surface[]): void {
    surfaces.forEach((surface, i) => {
      if (i < MOST_STAND_INS || this.placements.has(surface)) this.addSingle(key, surface);
      this.unbatched.add(surface);
    });
  }

  private split(runner: BatchRunner): void {
    const excess = runner.excess
      .splice(0)
      .filter((surface) => this.placements.get(surface)?.runner === runner);
    // Alone, a surface has the whole of the device's limit to itself.
    if (excess.length < LEAST_BATCH || excess.length === runner.size)
      for (const surface of excess) this.addSingle(runner.key, surface);
    else this.addToBatches(runner.key!, excess);
  }

  private addToBatches(key: string, surfaces: Surface[], batch?: BatchRunner): void {
    // A batch that grows replaces the buffer of its draw arguments.
    this.host.flush();
    for (const surface of surfaces) {
      this.release(surface);
      if (batch && this.runners.has(batch) && batch.add(surface)) {
        this.assign(surface, batch);
        continue;
      }
      batch = this.crowds!.createBatch(key, surface);
      batch.add(surface);
      this.assign(surface, batch);
    }
  }

  private addSingle(key: string | undefined, surface: Surface): void {
    const placement = this.placements.get(surface);
    // A single runner takes any settings, and keeps its buffers and maps for a switch back.
    if (placement?.runner instanceof SingleRunner && placement.mesh === surface.mesh) {
      placement.runner.key = key;
      placement.settings = surface.settings;
      return;
    }
    this.release(surface);
    this.assign(surface, new SingleRunner(this.device, this.host, key, this.kernels.single, surface));
  }

  private assign(surface: Surface, runner: Runner): void {
    this.placements.set(surface, { runner, mesh: surface.mesh, settings: surface.settings });
    this.runners.add(runner);
  }
}
