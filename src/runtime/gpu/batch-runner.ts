import { Batch, type Member } from '../../core/gpu/batch/batch.ts';
import type { BatchReport } from '../../core/gpu/batch/report.ts';
import type { Kernel } from '../../core/gpu/kernel.ts';
import type { OutputRange } from '../../core/gpu/output.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { Output, Result, Stats } from '../../core/types.ts';
import type { Report, Surface } from '../surface.ts';
import { Runner, type GpuHost } from './runner.ts';

// After some members have left, the rest should be able to grow a while before the batch overflows again.
const FILL_AFTER_SPLIT = 0.6;

class MemberReport implements Report {
  readonly settings: ResolvedSettings;
  private cached?: OutputRange;

  constructor(
    private readonly batch: Batch,
    private readonly report: BatchReport,
    private readonly member: Member,
    private readonly allowance: number,
  ) {
    this.settings = member.settings!;
  }

  get range(): OutputRange {
    return (this.cached ??= this.batch.rangeOf(this.report, this.member, this.allowance));
  }

  get statistics(): Stats {
    return this.range.stats;
  }

  get demand(): number {
    return this.report.demand(this.member.at);
  }

  get growing(): boolean {
    return this.report.growing;
  }

  indexCount(group: number): number {
    return this.report.indexCount(this.member.at, group);
  }
}

/** Surfaces that share their buffers and dispatches. When one has changed, the passes run for all. */
export class BatchRunner extends Runner {
  /** Those that must go elsewhere, since the device cannot hold all of the members' output in one buffer. */
  excess: Surface[] = [];
  private readonly batch: Batch;
  private readonly entries = new Map<Surface, { member: Member; idleFrames: number }>();

  constructor(device: GPUDevice, host: GpuHost, key: string, kernels: Kernel[], like: Surface) {
    super(device, host, key);
    this.batch = new Batch(device, kernels, { mesh: like.mesh, settings: like.settings });
  }

  get output(): Output {
    return this.batch.output;
  }

  get size(): number {
    return this.entries.size;
  }

  /** Says whether there was room. */
  add(surface: Surface): boolean {
    if (!this.batch.hasRoomFor(surface.mesh)) return false;
    this.entries.set(surface, { member: this.batch.add(surface.mesh), idleFrames: Infinity });
    return true;
  }

  remove(surface: Surface): void {
    this.batch.remove(this.entries.get(surface)!.member);
    this.entries.delete(surface);
  }

  follow(surface: Surface): void {
    const entry = this.entries.get(surface)!;
    entry.idleFrames = 0;
    if (surface.change === 'none' && entry.member.active) return;
    this.batch.update(entry.member, surface.settings, surface.view, surface.allowance);
    this.isStale = true;
  }

  read(surface: Surface): Promise<Result> | undefined {
    const { member } = this.entries.get(surface)!;
    if (!member.active) return undefined;
    const { report, allowance } = surface;
    const range =
      this.isSettled && report instanceof MemberReport
        ? report.range
        : this.batch.report().then((fresh) => this.batch.rangeOf(fresh, member, allowance));
    return this.batch.read(member, range);
  }

  /** Call it before the `follow`s of a frame. A member that has got none for two frames is left out of the next run. */
  beginFrame(): void {
    for (const entry of this.entries.values()) entry.idleFrames++;
  }

  override dispose(): void {
    super.dispose();
    this.batch.dispose();
  }

  protected encodePasses(encoder: GPUCommandEncoder): void {
    // Two sets of meshes that are drawn in turn, as in a split view, would otherwise run each other out for ever.
    for (const { member, idleFrames } of this.entries.values())
      this.batch.setActive(member, idleFrames === 0 || (idleFrames === 1 && member.active));
    this.batch.encode(encoder);
    for (const [surface, { member }] of this.entries) {
      surface.output = member.active ? this.batch.output : undefined;
      surface.firstDraw = member.at.group;
    }
  }

  protected async readReports(): Promise<() => void> {
    const { batch, entries } = this;
    const ran = [...entries].filter(([, { member }]) => member.active);
    const allowances = ran.map(([surface]) => surface.allowance);
    const report = await batch.report();
    return () => {
      const still = ran.filter(([surface, entry]) => entries.get(surface) === entry);
      if (batch.overflows) {
        let vertices = 0;
        const wanted = ({ member }: { member: Member }): number => report.wantedVertices(member.at);
        this.excess = still
          .toSorted(([, a], [, b]) => wanted(a) - wanted(b))
          .filter(
            ([, entry], i) =>
              (vertices += wanted(entry)) > FILL_AFTER_SPLIT * batch.limit.vertices || i === still.length - 1,
          )
          .map(([surface]) => surface);
        report.growing = true;
      }
      this.isStale ||= report.growing;
      ran.forEach(([surface, entry], i) => {
        if (entries.get(surface) === entry)
          surface.take(new MemberReport(batch, report, entry.member, allowances[i]));
      });
    };
  }
}
