import type { Border, Side } from '../../core/borders/tiling.ts';
import { blend, type BorderPoints } from '../../core/cpu/borders/blend.ts';
import { fan } from '../../core/cpu/borders/fan.ts';
import { gather, type Samples } from '../../core/cpu/borders/gather.ts';
import type { CpuRun } from '../../core/cpu/report.ts';
import { reportOf, type Stitcher, type Surface } from '../surface.ts';
import { Members, type Member } from './members.ts';

const unjoinedRunOf = ({ output }: Surface): CpuRun | undefined =>
  (output as CpuRun | undefined)?.unjoined ?? (output as CpuRun | undefined);

function show(surface: Surface, run: CpuRun | undefined): void {
  if (!run || surface.output === run) return;
  surface.output = run;
  if (surface.report) surface.take(reportOf(run.stats, surface.report.settings));
}

/** Joins the results that the worker has delivered so far, however old each is, so that no frame has a crack. */
export class CpuStitcher implements Stitcher {
  private readonly members: Members;
  private readonly gathered = new WeakMap<Member, CpuRun | undefined>();
  private readonly samples = new WeakMap<Side, Samples>();
  private readonly points = new WeakMap<Border, BorderPoints>();

  constructor(tolerance?: number) {
    this.members = new Members(tolerance, (surface) => unjoinedRunOf(surface)?.mesh ?? surface.mesh);
  }

  isSettled(surface?: Surface): boolean {
    return this.members.isSettled(surface);
  }

  follow(surfaces: Surface[]): void {
    const { members } = this;
    const { gone, moved, reshaped, budgeted, relinked } = members.follow(surfaces);
    for (const { surface } of gone) if (!surface.joint) show(surface, unjoinedRunOf(surface));
    const stale = new Set([...moved, ...budgeted]);
    for (const member of members.bySurface.values()) {
      const run = unjoinedRunOf(member.surface);
      if (!reshaped.has(member) && this.gathered.get(member) === run) continue;
      stale.add(member);
      this.gathered.set(member, run);
      for (const [side, samples] of gather(member, run)) {
        this.samples.set(side, samples);
        if (samples.keys.length > member.sides.get(side)!.crowded) members.grow(side);
      }
    }
    const borders = new Set([...members.bordersAround(stale), ...relinked]);
    for (const border of borders) this.points.delete(border);
    for (const member of new Set([...stale, ...members.along(borders)])) {
      const run = this.gathered.get(member);
      show(member.surface, run && fan(run, [...member.sides.keys()], (border) => this.pointsOf(border)));
    }
  }

  dispose(): void {}

  private pointsOf(border: Border): BorderPoints {
    if (!this.points.has(border)) {
      const rooms = border.sides.map((side) => this.members.of(side).sides.get(side)!.room);
      this.points.set(
        border,
        blend(border, rooms, (side) => this.samples.get(side)!),
      );
    }
    return this.points.get(border)!;
  }
}
