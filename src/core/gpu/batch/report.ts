import type { PreparedMesh } from '../../mesh/prepare.ts';
import { countersLayout, countGroups, reportLayout, totalsLayout } from '../buffers.ts';
import type { Size } from '../capacity.ts';
import { DRAW_BYTES } from '../flags.ts';
import type { OutputRange } from '../output.ts';
import { readStatistics, type Run } from '../statistics.ts';
import { Timer } from '../timer.ts';
import type { Starts } from './inputs.ts';

const [WORDS, DRAW_WORDS] = [reportLayout.byteLength / 4, DRAW_BYTES / 4];
const [DEMAND, WANTED, SIZE, FIRST, FIRST_INDEX, COUNTERS] = [
  'totals.demand',
  'totals.wantedSize',
  'totals.size',
  'first',
  'totals.firstIndex',
  'counters.culled',
].map((name) => reportLayout.offsetOf(name));

/** What the host knew of the whole batch when it encoded a run. */
export interface BatchRun {
  members: number;
  capacity: Size;
  bufferBytes: number;
  mapBytes: number;
}

/** One run of a batch, read back. A member's statistics are put together only when they are asked for. */
export class BatchReport {
  /** The output that the members' budgets allow, in triangles of the pattern. */
  readonly wanted: Size;
  /** The next run has larger buffers, or smaller ones that the device can afford. */
  growing = false;
  private readonly words: Uint32Array<ArrayBuffer>;
  private readonly draws: Uint32Array<ArrayBuffer>;
  private readonly triangles: number;
  private readonly milliseconds?: number;

  constructor(
    private readonly run: BatchRun,
    [totals, reports, draws, times]: ArrayBuffer[],
  ) {
    const [triangles, vertices] = totalsLayout.read(totals, 'wantedSize');
    this.wanted = { triangles, vertices };
    this.words = new Uint32Array(reports);
    this.draws = new Uint32Array(draws);
    this.triangles = 0;
    for (let at = SIZE; at < this.words.length; at += WORDS) this.triangles += this.words[at];
    this.milliseconds = times && Timer.milliseconds(times)[0];
  }

  /** The triangles that a member would have without any budget. */
  demand(at: Starts): number {
    return this.words[WORDS * at.member + DEMAND];
  }

  wantedVertices(at: Starts): number {
    return this.words[WORDS * at.member + WANTED + 1];
  }

  indexCount(at: Starts, group: number): number {
    return this.draws[DRAW_WORDS * (at.group + group)];
  }

  /** Memory and time are shared out, so that the members' figures add up to the batch's. */
  rangeOf(
    mesh: PreparedMesh,
    at: Starts,
    own: Pick<Run, 'budget' | 'maxTriangles' | 'pokes' | 'isolines'>,
  ): OutputRange {
    const { words, run } = this;
    const first = WORDS * at.member;
    const share = this.triangles > 0 ? words[first + SIZE] / this.triangles : 1 / run.members;
    const shareOf = (value: number): number => Math.ceil(value * share);
    const capacity = { triangles: shareOf(run.capacity.triangles), vertices: shareOf(run.capacity.vertices) };
    const memory = {
      capacity,
      limit: capacity,
      bufferBytes: shareOf(run.bufferBytes),
      mapBytes: shareOf(run.mapBytes),
    };
    const { stats } = readStatistics(
      {
        ...own,
        ...memory,
        patchCount: mesh.patchCount,
        cage: mesh.subdivision?.stats,
        splits: false,
        pieceBudget: 0,
        pieceLimit: 0,
      },
      [
        words.slice(first, first + COUNTERS).buffer,
        words.slice(first + COUNTERS, first + COUNTERS + countersLayout.byteLength / 4).buffer,
        this.draws.slice(DRAW_WORDS * at.group, DRAW_WORDS * (at.group + countGroups(mesh))).buffer,
      ],
    );
    stats.budget.growing = this.growing;
    if (this.milliseconds !== undefined) stats.gpuMilliseconds = this.milliseconds * share;
    return { stats, firstVertex: words[first + FIRST + 1], firstIndex: words[first + FIRST_INDEX] };
  }
}
