import { levelScale, ONE } from '../pattern/factors.ts';
import type { Stats } from '../types.ts';
import { countersLayout, totalsLayout } from './buffers.ts';
import { afterPoke, fits, type Size } from './capacity.ts';
import { DRAW_BYTES } from './flags.ts';
import { Timer } from './timer.ts';

/** What the host knew when it encoded a run. */
export interface Run {
  patchCount: number;
  maxTriangles: number;
  pokes: boolean;
  isolines: boolean;
  splits: boolean;
  pieceBudget: number;
  pieceLimit: number;
  budget: Size;
  capacity: Size;
  /** The capacity, or the budget where that is less. */
  limit: Size;
  bufferBytes: number;
  mapBytes: number;
}

function readSize(totals: ArrayBuffer, name: string): Size {
  const [triangles, vertices] = totalsLayout.read(totals, name);
  return { triangles, vertices };
}

export function readStatistics(
  run: Run,
  [totals, counters, draws, times]: ArrayBuffer[],
): { stats: Stats; wanted: Size; wantedPieces: number } {
  const [[patchCount], [wantedPieces]] = ['patchCount', 'wantedPieces'].map((name) =>
    totalsLayout.read(totals, name),
  );
  const exhausted = wantedPieces > run.pieceBudget;
  const { budget, capacity, bufferBytes, mapBytes } = run;
  const size = afterPoke(readSize(totals, 'size'), run.pokes);
  const wanted = readSize(totals, 'wantedSize');
  const [culled] = countersLayout.read(counters, 'culled');
  const stats: Stats = {
    ...size,
    ...(run.isolines && { triangles: 0, lines: size.triangles }),
    ...(run.splits && { split: { inputPatches: run.patchCount, exhausted } }),
    groupSizes: Array.from(
      { length: draws.byteLength / DRAW_BYTES },
      (_, i) => new Uint32Array(draws, DRAW_BYTES * i)[0] / (run.isolines ? 2 : 3),
    ),
    patches: { total: patchCount, visible: patchCount - culled, culled },
    factors: {
      min: size.triangles > 0 ? ~countersLayout.read(counters, 'leastFactor')[0] / ONE : 0,
      max: countersLayout.read(counters, 'greatestFactor')[0] / ONE,
      histogram: countersLayout.read(counters, 'histogram'),
    },
    budget: {
      triangles: budget.triangles,
      loweredByDevice: budget.triangles < run.maxTriangles,
      demand: totalsLayout.read(totals, 'demand')[0],
      factorScale: levelScale(totalsLayout.read(totals, 'level')[0]),
      growing: !fits(wanted, capacity) || (wantedPieces > 0 && !exhausted),
    },
    memory: {
      bufferBytes,
      mapBytes,
      triangleCapacity: capacity.triangles,
      vertexCapacity: capacity.vertices,
    },
    ...(times && { gpuMilliseconds: Timer.milliseconds(times)[0] }),
  };
  return { stats, wanted, wantedPieces: exhausted ? 0 : wantedPieces };
}
