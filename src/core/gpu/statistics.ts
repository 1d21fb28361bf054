import { levelScale, ONE } from '../pattern/factors.ts';
import type { CageStats, Stats } from '../types.ts';
import { countersLayout, totalsLayout } from './buffers.ts';
import { afterPoke, fits, type Size } from './capacity.ts';
import { DRAW_BYTES } from './flags.ts';
import { Timer } from './timer.ts';

/** What the host knew when it encoded a run. */
export interface Run {
  patchCount: number;
  cage?: CageStats;
  maxTriangles: number;
  pokes: boolean;
  isolines: boolean;
  splits: boolean;
  /** Under bisection, the segments of each edge of a leaf. */
  lattice?: number;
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
  const { lattice, pieceLimit, pieceBudget } = run;
  const isShort = wantedPieces > (lattice ? pieceLimit : 0);
  // Bisection fills whatever room it has, so only the budget's whole room exhausts it.
  const exhausted = wantedPieces > pieceBudget && (!lattice || pieceLimit === pieceBudget);
  const { budget, capacity, bufferBytes, mapBytes } = run;
  const size = afterPoke(readSize(totals, 'size'), run.pokes);
  // Shared borders add as many vertices as triangles, and count them only into the draw.
  const added = run.isolines ? 0 : totalsLayout.read(totals, 'indexCount')[0] / 3 - size.triangles;
  size.triangles += added;
  size.vertices += added;
  const wanted = readSize(totals, 'wantedSize');
  const [culled] = countersLayout.read(counters, 'culled');
  const stats: Stats = {
    ...size,
    ...(run.isolines && { triangles: 0, lines: size.triangles }),
    ...(run.cage && { cage: run.cage }),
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
      demand: lattice
        ? wantedPieces * lattice ** 2 * (run.pokes ? 3 : 1)
        : totalsLayout.read(totals, 'demand')[0],
      factorScale: levelScale(totalsLayout.read(totals, 'level')[0], Boolean(lattice)),
      growing: !fits(wanted, capacity) || (isShort && !exhausted),
    },
    memory: {
      bufferBytes,
      mapBytes,
      triangleCapacity: capacity.triangles,
      vertexCapacity: capacity.vertices,
    },
    ...(times && { gpuMilliseconds: Timer.milliseconds(times)[0] }),
  };
  return { stats, wanted, wantedPieces: exhausted && !lattice ? 0 : wantedPieces };
}
