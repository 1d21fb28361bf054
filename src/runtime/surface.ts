import { bisectionOf } from '../core/bisection/choice.ts';
import type { CpuRun } from '../core/cpu/report.ts';
import type { Pipeline } from '../core/gpu/pipeline.ts';
import type { PreparedMesh } from '../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../core/settings/resolve.ts';
import { sameNumbers } from '../core/settings/same-settings.ts';
import type { MeshView } from '../core/settings/view.ts';
import type { MeshData, Output, Pose, Result, Settings, Stats } from '../core/types.ts';
import { identity } from '../core/vector.ts';
import { driftTestFor } from './drift.ts';

/** What a run made of one surface. Only `statistics` is costly. */
export interface Report {
  readonly settings: ResolvedSettings;
  readonly statistics: Stats;
  /** The triangles that there would be without a budget. */
  readonly demand: number;
  readonly growing: boolean;
  indexCount(group: number): number;
}

export const reportOf = (statistics: Stats, settings: ResolvedSettings): Report => ({
  settings,
  statistics,
  demand: statistics.budget.demand,
  growing: statistics.budget.growing,
  indexCount: (group) => (statistics.lines === undefined ? 3 : 2) * (statistics.groupSizes[group] ?? 0),
});

export const samePose = (a?: Pose, b?: Pose): boolean =>
  a === b || (sameNumbers(a?.joints, b?.joints) && sameNumbers(a?.morphWeights, b?.morphWeights));

/** Joins surfaces where their open edges coincide. */
export interface Stitcher {
  isSettled(surface: Surface): boolean;
  /** Takes all its surfaces, in every frame. */
  follow(surfaces: Surface[]): void;
  dispose(): void;
}

export interface GpuStitcher extends Stitcher {
  /** Whether it has work even if no surface runs. */
  readonly isStale: boolean;
  /** After the passes of the surfaces that `ran`. Returns those that it changes. */
  encode(encoder: GPUCommandEncoder, ran: Surface[], pipelineOf: (surface: Surface) => Pipeline): Surface[];
  /** Call it after the submit. No frame waits for it. */
  followReports(): Promise<void>;
}

/** A `SharedBorders`. */
export interface Stitchable {
  stitchOnGpu(device: GPUDevice): GpuStitcher;
  stitchOnCpu(): Stitcher;
}

/** A surface's place among those that share their borders. */
export interface Joint {
  borders: Stitchable;
  name: string;
  world: ArrayLike<number>;
  /** Each problem is said once, whatever its detail. */
  warn(problem: string, detail?: string): void;
}

/** The triangles that a surface keeps free for its neighbours' points: at least, within its budget, and in its buffers. */
export interface Reserve {
  least: number;
  room: number;
  spare: number;
}

export const NO_RESERVE: Reserve = { least: 0, room: 0, spare: 0 };

/** One tessellation of a mesh, for one view. Its owner says what it should be, and a scheduler makes it so. */
export class Surface {
  mesh!: PreparedMesh;
  settings!: ResolvedSettings;
  readonly view: MeshView & { world: number[] } = {
    world: [...identity],
    camera: undefined,
    shared: false,
    time: 0,
    pose: undefined,
  };
  /** A budget below `maxTriangles`. */
  allowance = Infinity;
  joint?: Joint;
  reserve = NO_RESERVE;
  /** What has changed since the scheduler last took it. `camera` stands for nothing else having changed. */
  change: 'none' | 'camera' | 'more' = 'more';

  /** What to draw. Absent where the scheduler's last run left the surface out. */
  output?: Output | CpuRun;
  /** The surface's first material group in the output's `groupBuffer`. */
  firstDraw = 0;
  report?: Report;
  /** The most that it has asked for since anything but its allowance changed. */
  private heldDemand = 0;
  /** Whether a camera is near enough to the one that it was made for. */
  private isNear?: ReturnType<typeof driftTestFor>;

  constructor(readonly onReport: (report: Report) => void) {}

  /** The camera and the pose are kept, so they must not change in place. */
  follow(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView, allowance: number): void {
    const own = this.view;
    const { shared = false, time = 0 } = view;
    const isMoved = !sameNumbers(own.world, view.world);
    if (isMoved) for (let k = 0; k < 16; k++) own.world[k] = view.world[k];
    const isSame = mesh === this.mesh && settings === this.settings;
    const isNew = isMoved || !isSame || time !== own.time || view.pose !== own.pose;
    if (isNew || view.camera !== own.camera) this.heldDemand = 0;
    else if (allowance !== this.allowance && bisectionOf(settings, mesh.patchCount))
      this.heldDemand = this.demand;
    if (isNew || allowance !== this.allowance) this.change = 'more';
    else if (this.change === 'none' && (view.camera !== own.camera || shared !== own.shared)) {
      this.isNear ??= driftTestFor(mesh, settings, own);
      if (shared === own.shared && view.camera && this.isNear?.(view.camera)) return;
      this.change = 'camera';
    }
    if (this.change !== 'none') this.isNear = undefined;
    this.mesh = mesh;
    this.settings = settings;
    this.allowance = allowance;
    own.camera = view.camera;
    own.shared = shared;
    own.time = time;
    own.pose = view.pose;
  }

  join(joint: Joint | undefined): void {
    const isSame = joint?.borders === this.joint?.borders && sameNumbers(joint?.world, this.joint?.world);
    if (!isSame) [this.joint, this.change] = [joint && { ...joint, world: Array.from(joint.world) }, 'more'];
  }

  /**
   * What it asks of a shared budget. Bisection only estimates that, from what fits into its share, so shares could go round in
   * a circle if it were let fall.
   */
  get demand(): number {
    return Math.max(this.report?.demand ?? 0, this.heldDemand);
  }

  /** The budget of its own triangles. */
  get ownTriangles(): number {
    const budget = Math.min(this.settings.maxTriangles, this.allowance);
    return this.joint ? Math.max(budget - this.reserve.room, this.mesh.patchCount) : budget;
  }

  take(report: Report): void {
    this.report = report;
    this.onReport(report);
  }
}

/** Keeps surfaces current, on the GPU or in a worker. */
export interface Scheduler {
  /** Whether a surface is ready in the frame that asks for it. */
  readonly isImmediate: boolean;
  /** Validates, and throws an error that names the field. A mesh past a limit is refused before any work. */
  prepare(
    data: MeshData,
    settings: Settings,
    prepared?: PreparedMesh,
  ): { mesh: PreparedMesh; resolved: ResolvedSettings };
  /** The checks that `prepare` starts with. */
  check(data: MeshData, settings: Settings): ResolvedSettings;
  resolve(mesh: PreparedMesh, settings: Settings): ResolvedSettings;
  /** Settles once surfaces of the mesh have something to draw from their first `run` on. */
  warmUp(mesh: PreparedMesh, settings: ResolvedSettings, hasInstances: boolean): Promise<void>;
  /** Takes all surfaces that may be drawn, in every frame. It does no work for those that have not changed. */
  run(surfaces: Surface[]): void;
  /** Whether another run would change neither the surface nor its report. */
  isSettled(surface: Surface): boolean;
  /** The surface as it was last made. */
  read(surface: Surface): Promise<Result>;
  /** A run of its own, which leaves what is drawn alone. */
  runOnce(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView): Promise<Result>;
  /** The statistics of such a run, without reading its surface back. */
  countOnce(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView): Promise<Stats>;
  release(surface: Surface): void;
  dispose(): void;
}
