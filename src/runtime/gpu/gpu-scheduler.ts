import { batchKey } from '../../core/gpu/batch/batch.ts';
import { compileBatchPasses } from '../../core/gpu/batch/passes.ts';
import { checkMeshFits, checkPatchesFit } from '../../core/gpu/buffers.ts';
import { checkCapacity, resolveFor } from '../../core/gpu/device-limits.ts';
import { compileInstancePasses, InstanceSorter } from '../../core/gpu/instances/instance-sorter.ts';
import type { Kernel } from '../../core/gpu/kernel.ts';
import { compileLines, type Lines } from '../../core/gpu/passes/lines.ts';
import { compilePasses } from '../../core/gpu/pipeline.ts';
import { runToFullSize } from '../../core/gpu/tessellate.ts';
import { Tessellator } from '../../core/gpu/tessellator.ts';
import { prepareMesh, type PreparedMesh } from '../../core/mesh/prepare.ts';
import { countPatches } from '../../core/mesh/validate.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import { plainView, type MeshView } from '../../core/settings/view.ts';
import type { MeshData, Result, Settings, Stats } from '../../core/types.ts';
import type { Scheduler, Surface } from '../surface.ts';
import { BatchRunner } from './batch-runner.ts';
import { DrawArguments } from './draw-arguments.ts';
import type { GpuHost, Runner } from './runner.ts';
import { SingleRunner } from './single-runner.ts';

// Fewer surfaces of a kind than this are faster each on its own.
const LEAST_BATCH = 4;

interface Placement {
  runner: Runner;
  mesh: PreparedMesh;
  settings: ResolvedSettings;
}

/** Gives each surface a runner, and submits the passes of those that have changed ahead of the engine's own work. */
export class GpuScheduler implements Scheduler {
  readonly isImmediate = true;
  /** Set where draws are replayed, and so do not ask for their lines. */
  keepsLinesCurrent = false;
  private readonly placements = new Map<Surface, Placement>();
  private readonly runners = new Set<Runner>();

  private constructor(
    readonly device: GPUDevice,
    private readonly host: GpuHost,
    private readonly kernels: { single: Kernel[]; batch: Kernel[]; instances: Kernel[]; lines: Kernel },
  ) {}

  /** Compiles the shaders for every mode, so that no later call waits. */
  static async create(device: GPUDevice, host: GpuHost): Promise<GpuScheduler> {
    const [single, batch, instances, lines] = await Promise.all([
      compilePasses(device),
      compileBatchPasses(device),
      compileInstancePasses(device),
      compileLines(device),
    ]);
    return new GpuScheduler(device, host, { single, batch, instances, lines });
  }

  prepare(data: MeshData, settings: Settings): ReturnType<Scheduler['prepare']> {
    const counts = countPatches(data);
    checkPatchesFit(this.device, counts.patchCount);
    const resolved = resolveFor(this.device, settings, counts);
    const mesh = prepareMesh(data);
    checkMeshFits(this.device, mesh);
    return { mesh, resolved: checkCapacity(this.device, mesh, resolved) };
  }

  resolve(mesh: PreparedMesh, settings: Settings): ResolvedSettings {
    return checkCapacity(this.device, mesh, resolveFor(this.device, settings, mesh));
  }

  async warmUp(): Promise<void> {}

  run(surfaces: Surface[]): void {
    this.assignRunners(surfaces);
    for (const runner of this.runners) if (runner instanceof BatchRunner) runner.beginFrame();
    const stale = new Set<Runner>();
    for (const surface of surfaces) {
      const { runner } = this.placements.get(surface)!;
      runner.follow(surface);
      surface.change = 'none';
      if (runner.isStale) stale.add(runner);
    }
    if (stale.size === 0) return;
    this.submit((encoder) => stale.forEach((runner) => runner.encode(encoder)));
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
    return this.placements.get(surface)!.runner.run;
  }

  linesOf(surface: Surface): Lines {
    return this.placements.get(surface)!.runner.currentLines(this.kernels.lines);
  }

  createSorter(): InstanceSorter {
    return new InstanceSorter(this.device, this.kernels.instances);
  }

  createDrawArguments(): DrawArguments {
    return new DrawArguments(this.device);
  }

  isSettled(surface: Surface): boolean {
    const runner = this.placements.get(surface)?.runner;
    return surface.change === 'none' && surface.output !== undefined && Boolean(runner?.isSettled);
  }

  async read(surface: Surface): Promise<Result> {
    const placement = this.placements.get(surface);
    if (!placement) throw new Error('Nothing has been tessellated yet. Render a frame first.');
    return placement.runner.read(surface) ?? this.runOnce(surface.mesh, surface.settings, surface.view);
  }

  async runOnce(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView): Promise<Result> {
    const tessellator = Tessellator.of(this.device, this.kernels.single, mesh, settings);
    try {
      await runToFullSize(this.device, tessellator, plainView({ ...view, world: Array.from(view.world) }));
      return await tessellator.read();
    } finally {
      tessellator.dispose();
    }
  }

  countOnce(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView): Promise<Stats> {
    const tessellator = Tessellator.of(this.device, this.kernels.single, mesh, settings);
    return runToFullSize(this.device, tessellator, plainView(view)).finally(() => tessellator.dispose());
  }

  release(surface: Surface): void {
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
  }

  /** Finds a runner for each surface that is new, or no longer suits the one that it has. */
  private assignRunners(surfaces: Surface[]): void {
    for (const runner of [...this.runners])
      if (runner instanceof BatchRunner && runner.excess.length > 0) this.split(runner);
    const unassigned = new Map<string | undefined, Surface[]>();
    for (const surface of surfaces) {
      const placement = this.placements.get(surface);
      const isSameMesh = placement?.mesh === surface.mesh;
      if (isSameMesh && placement.settings === surface.settings) continue;
      const key = batchKey(surface.mesh, surface.settings);
      if (isSameMesh && key === placement.runner.key) placement.settings = surface.settings;
      else if (unassigned.has(key)) unassigned.get(key)!.push(surface);
      else unassigned.set(key, [surface]);
    }
    for (const [key, group] of unassigned) this.assignGroup(key, group);
  }

  private assignGroup(key: string | undefined, group: Surface[]): void {
    const alike = [...this.runners].filter((runner) => key !== undefined && runner.key === key);
    const batch = alike.findLast((runner) => runner instanceof BatchRunner);
    const singles = alike.flatMap((runner) =>
      runner instanceof SingleRunner && batchKey(runner.surface.mesh, runner.surface.settings) === key
        ? runner.surface
        : [],
    );
    if (key !== undefined && batch) this.addToBatches(key, group, batch);
    else if (key !== undefined && singles.length + group.length >= LEAST_BATCH)
      this.addToBatches(key, [...singles, ...group]);
    else for (const surface of group) this.addSingle(key, surface);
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
      batch = new BatchRunner(this.device, this.host, key, this.kernels.batch, surface);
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
