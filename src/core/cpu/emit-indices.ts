import { latticeInsideIndex, latticeTriangles } from '../bisection/lattice.ts';
import type { Point } from '../bisection/tree.ts';
import { KIND } from '../mesh/quads.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import type { Cuts } from '../pattern/factors.ts';
import { ringIndex } from '../pattern/points.ts';
import { gridTriangles } from '../pattern/quads.ts';
import { innerTriangles, outerStrip } from '../pattern/strips.ts';
import type { VertexLayout } from './emit-vertices.ts';
import type { Plan } from './planned.ts';

export function emitLines({ cuts, dropped, triangles }: Plan, { insideStarts }: VertexLayout): Uint32Array {
  const lines = new Uint32Array(2 * triangles);
  let next = 0;
  insideStarts.forEach((first, patch) => {
    const [detail, , , count] = cuts(patch).map(({ segments }) => segments);
    for (let number = 0; !dropped[patch] && number < count * detail; number++) {
      const start = first + number + Math.floor(number / detail);
      lines[next++] = start;
      lines[next++] = start + 1;
    }
  });
  return lines;
}

export function emitIndices(plan: Plan, { starts, insideStarts }: VertexLayout): Uint32Array {
  const { count, sources } = plan.patches;
  const indices = new Uint32Array(3 * plan.triangles);
  const innerByRing: number[][] = [];
  const strips: Record<number, boolean[]> = {};
  let latticeCorners: Point[] | undefined;
  let next = 0;

  const emitPatch = (patch: number, cuts: Cuts): void => {
    const [kind, first] = [plan.kinds[patch], insideStarts[patch]];
    const corner = (k: number): number => starts[sources[SITES_PER_PATCH * patch + (k % 3)] >>> 1];
    const onEdge = (side: number, step: number): number => {
      const [{ segments }, source] = [cuts[side], sources[SITES_PER_PATCH * patch + 3 + side]];
      if (step === 0 || step === segments) return corner(side + (step === 0 ? 1 : 2));
      return starts[source >>> 1] + (source & 1 ? segments - step : step) - 1;
    };
    const stitch = (side: number, ring: number, onRing: (step: number) => number): void => {
      let edgeStep = 0;
      let ringStep = 0;
      for (const alongEdge of (strips[cuts[side].segments + 128 * ring] ??= outerStrip(
        cuts[side].segments,
        ring,
      ))) {
        const apex = onRing(ringStep);
        indices[next++] = onEdge(side, edgeStep);
        indices[next++] = alongEdge ? onEdge(side, ++edgeStep) : onRing(++ringStep);
        indices[next++] = apex;
      }
    };

    const ring = cuts[3].segments - 2;
    if (kind === KIND.lattice) {
      const size = cuts[3].segments;
      for (const [x, y] of (latticeCorners ??= latticeTriangles(size).flat())) {
        if (x + y === size) indices[next++] = onEdge(0, y);
        else if (x === 0) indices[next++] = onEdge(1, size - y);
        else indices[next++] = y === 0 ? onEdge(2, x) : first + latticeInsideIndex([x, y]);
      }
    } else if (kind === KIND.triangle) {
      for (let side = 0; side < 3; side++) stitch(side, ring, (step) => first + ringIndex(ring, side, step));
      for (const point of (innerByRing[ring] ??= innerTriangles(ring))) indices[next++] = first + point;
    } else {
      // The grid ends where the other half begins, and that half sees it upside down.
      const onGrid = (point: number): number =>
        kind === KIND.quad ? first + point : starts[SITES_PER_PATCH * patch] - 1 - point;
      const rows = cuts[0].segments - 2;
      stitch(2, ring, onGrid);
      stitch(1, rows, (step) => onGrid((rows - step) * (ring + 1)));
      if (kind === KIND.quad) for (const point of gridTriangles(ring, rows)) indices[next++] = first + point;
    }
  };

  for (let patch = 0; patch < count; patch++) {
    if (plan.dropped[patch]) continue;
    const cuts = plan.cuts(patch);
    if (cuts[3].segments >= 2) emitPatch(patch, cuts);
    else for (let k = 0; k < 3; k++) indices[next++] = starts[sources[SITES_PER_PATCH * patch + k] >>> 1];
  }
  return indices;
}
