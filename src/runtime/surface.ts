import type { CpuRun } from '../core/cpu/report.ts';
import type { PreparedMesh } from '../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../core/settings/resolve.ts';
import type { MeshView } from '../core/settings/view.ts';
import type { MeshData, Output, Pose, Result, Settings, Stats } from '../core/types.ts';
import { identity } from '../core/vector.ts';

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

export function sameNumbers(a: ArrayLike<number> = [], b: ArrayLike<number> = []): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

export const samePose = (a?: Pose, b?: Pose): boolean =>
  a === b || (sameNumbers(a?.joints, b?.joints) && sameNumbers(a?.morphWeights, b?.morphWeights));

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
  /** What has changed since the scheduler last took it. `camera` stands for nothing else having changed. */
  change: 'none' | 'camera' | 'more' = 'more';

  /** What to draw. Absent where the scheduler's last run left the surface out. */
  output?: Output | CpuRun;
  /** The surface's first material group in the output's `groupBuffer`. */
  firstDraw = 0;
  report?: Report;

  constructor(readonly onReport: (report: Report) => void) {}

  /** The camera and the pose are kept, so they must not change in place. */
  follow(mesh: PreparedMesh, settings: ResolvedSettings, view: MeshView, allowance: number): void {
    const own = this.view;
    const { shared = false, time = 0 } = view;
    const isMoved = !sameNumbers(own.world, view.world);
    if (isMoved) for (let k = 0; k < 16; k++) own.world[k] = view.world[k];
    const isSame = mesh === this.mesh && settings === this.settings && allowance === this.allowance;
    if (isMoved || !isSame || time !== own.time || view.pose !== own.pose) this.change = 'more';
    else if (this.change === 'none' && (view.camera !== own.camera || shared !== own.shared))
      this.change = 'camera';
    this.mesh = mesh;
    this.settings = settings;
    this.allowance = allowance;
    own.camera = view.camera;
    own.shared = shared;
    own.time = time;
    own.pose = view.pose;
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
  prepare(data: MeshData, settings: Settings): { mesh: PreparedMesh; resolved: ResolvedSettings };
  resolve(mesh: PreparedMesh, settings: Settings): ResolvedSettings;
  /** Settles once surfaces of the mesh have something to draw from their first `run` on. */
  warmUp(mesh: PreparedMesh, settings: ResolvedSettings): Promise<void>;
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
