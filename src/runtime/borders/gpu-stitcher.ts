import type { Border } from '../../core/borders/tiling.ts';
import { BorderPasses, type Tessellated } from '../../core/gpu/borders/border-passes.ts';
import { PoolOverflow } from '../../core/gpu/borders/border-pool.ts';
import type { Pipeline } from '../../core/gpu/pipeline.ts';
import type { GpuStitcher, Surface } from '../surface.ts';
import { Members, type Changes, type Member } from './members.ts';

/** Stitches surfaces in the submit that tessellates them. */
export class PoolStitcher implements GpuStitcher {
  private members: Members;
  private passes: BorderPasses;
  /** The borders that must be blended again although none of their tiles has run. */
  private readonly pending = new Set<Border>();
  /** How many surfaces were too many for the pool. */
  private refused = Infinity;
  private isReading = false;
  private isUnread = false;
  private disposed = false;

  constructor(
    private readonly device: GPUDevice,
    private readonly tolerance?: number,
  ) {
    this.members = new Members(tolerance);
    this.passes = new BorderPasses(device);
  }

  get isStale(): boolean {
    return this.pending.size > 0;
  }

  isSettled(surface?: Surface): boolean {
    return !this.isReading && this.members.isSettled(surface);
  }

  follow(surfaces: Surface[]): void {
    if (surfaces.length >= this.refused) return;
    this.refused = Infinity;
    try {
      this.upload(this.members.follow(surfaces));
    } catch (error) {
      if (!(error instanceof PoolOverflow)) throw error;
      surfaces
        .at(-1)!
        .joint!.warn(
          'has more borders with the others than one buffer of this GPU holds, so none of them is joined. Join fewer meshes',
        );
      this.members.follow([]);
      this.pending.clear();
      this.passes.dispose();
      [this.members, this.passes, this.refused] = [
        new Members(this.tolerance),
        new BorderPasses(this.device),
        surfaces.length,
      ];
    }
  }

  encode(
    encoder: GPUCommandEncoder,
    ran: Surface[],
    pipelineOf: (surface: Surface) => Pipeline,
    only?: Surface,
  ): Surface[] {
    const { members } = this;
    const gathered = ran
      .flatMap((surface) => members.bySurface.get(surface) ?? [])
      .filter(({ sides }) => sides.size > 0);
    const own = only && members.bySurface.get(only);
    const borders = own
      ? [...own.sides.keys()].map(({ border }) => border)
      : [...new Set([...members.bordersAround(gathered), ...this.pending])];
    this.pending.clear();
    if (borders.length === 0) return [];
    const fanned = own ? [own] : [...members.along(borders)];
    const tessellated = ({ tile, surface }: Member): Tessellated => ({ tile, pipeline: pipelineOf(surface) });
    this.passes.encode(encoder, {
      gathered: gathered.map(tessellated),
      sides: gathered.flatMap(({ sides }) => [...sides.keys()]),
      borders,
      fanned: fanned.map(tessellated),
    });
    this.isUnread ||= gathered.length > 0;
    return fanned.map(({ surface }) => surface);
  }

  async followReports(): Promise<void> {
    const { members, passes } = this;
    if (this.isReading || !this.isUnread) return;
    [this.isReading, this.isUnread] = [true, false];
    // A failure is a lost device, which the engine reports.
    const counts = await passes.readCrowded().catch(() => undefined);
    this.isReading = false;
    if (this.disposed) return;
    for (const { sides } of counts?.size ? members.bySurface.values() : [])
      for (const [side, { crowded }] of sides)
        if (counts!.get(passes.pool.sideAddress(side))! > crowded) members.grow(side);
    await this.followReports();
  }

  dispose(): void {
    this.disposed = true;
    this.passes.dispose();
  }

  private upload({ removed, gone, moved, resized, relinked, reshaped, budgeted }: Changes): void {
    const { members, passes, pending } = this;
    const { pool } = passes;
    for (const border of removed) {
      pool.release(border);
      pending.delete(border);
    }
    for (const { tile } of gone) passes.release(tile);
    for (const { tile } of moved) pool.writePlace(tile);
    for (const border of resized)
      pool.writeBorder(
        border,
        border.sides.map((side) => members.of(side).sides.get(side)!.capacity),
      );
    for (const border of relinked) pool.writeNodes(border);
    for (const member of reshaped) {
      pool.writeSpans(member.tile, member);
      // Its samples are gathered from its own vertices, which the last stitching has moved.
      member.surface.change = 'more';
    }
    for (const member of budgeted)
      pool.writeRoom(member.tile, member, member.reserve.room, member.reserve.spare);
    for (const border of [...relinked, ...members.bordersAround([...moved, ...budgeted])])
      pending.add(border);
  }
}
