/** What a thread does with one *share* of a mesh: a range of its patches, or of its roots. */
import { transfer } from 'comlink';
import { bisectionOf } from '../../core/bisection/choice.ts';
import type { Roots } from '../../core/bisection/roots.ts';
import { rankerOf } from '../../core/cpu/bisect/measure.ts';
import { nodeRanker, type NodeRanker } from '../../core/cpu/bisect/plan.ts';
import { evaluateVertices, type VertexLayout } from '../../core/cpu/emit-vertices.ts';
import { installLimit } from '../../core/cpu/install-limit.ts';
import { createJob, type Job } from '../../core/cpu/job.ts';
import { cutsOf } from '../../core/cpu/plan.ts';
import type { Plan } from '../../core/cpu/planned.ts';
import type { Vertices } from '../../core/cpu/vertex-writer.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { View } from '../../core/types.ts';
import { emitLeaves, type Leaves, type LeafShare } from './leaves.ts';
import { SplitTable } from './split-table.ts';
import { findSplits, type Search } from './splits.ts';

/** All that a thread is sent of a mesh. */
export interface Input {
  mesh: PreparedMesh;
  settings: ResolvedSettings;
  view?: View;
  /** Present where it is bisected share by share. */
  roots?: Roots;
  /** Present otherwise. */
  planned?: { plan: Omit<Plan, 'cuts'>; layout: VertexLayout };
}

const buffersOf = (vertices: Vertices): ArrayBuffer[] =>
  (Object.values(vertices) as Float32Array<ArrayBuffer>[]).map(({ buffer }) => buffer);

export class Tasks {
  readonly job: Job;
  /** The plan's, which cannot be sent to a worker. */
  cuts?: Plan['cuts'];
  private readonly rankers: NodeRanker[] = [];

  constructor(readonly input: Input) {
    installLimit();
    this.job = createJob(input.mesh, input.settings, input.view);
  }

  get maxDepth(): number {
    // A root is measured, and may be split, whatever the depth.
    return Math.max(bisectionOf(this.job.settings, this.input.roots!.count)!.depth, 1);
  }

  ranker(isHasty: boolean): NodeRanker {
    const [{ job }, roots] = [this, this.input.roots!];
    const bisection = bisectionOf(job.settings, roots.count)!;
    return (this.rankers[Number(isHasty)] ??= nodeRanker(job, roots, rankerOf(job, bisection, isHasty)));
  }

  vertices(range: number[]): Vertices {
    const { plan, layout } = this.input.planned!;
    const cuts = (this.cuts ??= cutsOf(plan, this.job.settings.partitioning));
    const vertices = evaluateVertices(this.job, { ...plan, cuts }, layout, range);
    return transfer(vertices, buffersOf(vertices));
  }

  splits(range: number[], search: Search): SplitTable {
    const table = findSplits(this.input.roots!, range, this.maxDepth, this.ranker(search.isHasty), search);
    return transfer(table, [table.words.buffer]);
  }

  leaves(splits: SplitTable, share: LeafShare): Leaves {
    const leaves = emitLeaves(this.job, this.input.roots!, SplitTable.from(splits), share);
    return transfer(leaves, [...buffersOf(leaves.vertices), leaves.indices.buffer]);
  }
}
