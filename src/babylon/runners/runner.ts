import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { Result, Settings, Stats, View } from '../../core/types.ts';
import type { Drawable, DrawBuffers } from '../indirect-mesh.ts';

/** Keeps one mesh's surface current, on the GPU or in a worker. */
export interface Runner {
  readonly mesh: PreparedMesh;
  readonly settings: Settings;
  readonly resolved: ResolvedSettings;
  readonly statistics?: Stats;
  /** Absent while a lost device is being replaced. */
  readonly drawable?: Drawable;
  /** Its part of a shared budget. */
  allowance: number;
  onStatistics?: (statistics: Stats) => void;

  update(settings: Partial<Settings>): void;
  invalidate(): void;
  isSettled(view: View): boolean;
  /** Called in each frame. */
  refresh(view: View): void;
  currentLines(): DrawBuffers;
  read(): Promise<Result>;
  /** A run of its own, which leaves what is drawn alone. */
  runOnce(settings: Settings, view: View): Promise<Result>;
  /** The statistics of such a run, without reading its surface back. */
  countOnce(settings: Settings, view: View): Promise<Stats>;
  dispose(): void;
}

/** A copy of a view's values, since its matrices may change in place. */
export const numbersOf = ({ world, view, projection, pose, ...scalars }: View): number[] =>
  [
    world,
    view,
    projection,
    pose?.joints,
    pose?.morphWeights,
    Object.values(scalars).map((value) => Number(value ?? 0)),
  ].flatMap((values) => Array.from(values ?? []));

export const sameNumbers = (a: number[], b: number[]): boolean =>
  a.length === b.length && a.every((value, i) => value === b[i]);
