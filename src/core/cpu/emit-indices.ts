import { latticeInsideIndex, latticeTriangles } from '../bisection/lattice.ts';
import { KIND } from '../mesh/quads.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import type { Cuts } from '../pattern/factors.ts';
import { ringIndex } from '../pattern/points.ts';
import { gridTriangles } from '../pattern/quads.ts';
import { innerTriangles, outerStrip } from '../pattern/strips.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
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

/** The most points on a line. */
const LINE = MAX_FACTOR + 1;

/** The corners of a lattice's triangles. Each side has `LINE` numbers, and the inside points follow. */
const latticePoints = (size: number): Uint16Array =>
  Uint16Array.from(latticeTriangles(size).flat(), ([x, y]) =>
    x + y === size
      ? y
      : x === 0
        ? LINE + size - y
        : y === 0
          ? 2 * LINE + x
          : 3 * LINE + latticeInsideIndex(x, y),
  );

export function emitIndices(plan: Plan, { starts, insideStarts }: VertexLayout): Uint32Array {
  const { count, sources } = plan.patches;
  const indices = new Uint32Array(3 * plan.triangles);
  // What patches that are cut alike have in common.
  const insides = new Map<number, Uint16Array>();
  const strips = new Map<number, Uint8Array>();
  let lattice: Uint16Array | undefined;
  /** The vertices along each side of the patch, and then along a side of its first ring. */
  const lines = new Uint32Array(4 * LINE);
  let next = 0;

  const stitch = (side: number, segments: number, ring: number): void => {
    const key = segments + LINE * ring;
    const strip =
      strips.get(key) ?? strips.set(key, Uint8Array.from(outerStrip(segments, ring), Number)).get(key)!;
    for (let step = 0, outer = LINE * side, inner = 3 * LINE, at = next; step < strip.length; step++) {
      indices[at + 2] = lines[inner];
      indices[at] = lines[outer];
      indices[at + 1] = lines[strip[step] ? ++outer : ++inner];
      at += 3;
    }
    next += 3 * strip.length;
  };

  /** Without `rows`, the inside is a triangle's. */
  const fill = (first: number, ring: number, rows = -1): void => {
    const key = ring + LINE * rows;
    const points =
      insides.get(key) ??
      insides
        .set(key, Uint16Array.from(rows < 0 ? innerTriangles(ring) : gridTriangles(ring, rows)))
        .get(key)!;
    for (let k = 0, at = next; k < points.length; k++) indices[at + k] = first + points[k];
    next += points.length;
  };

  const emitPatch = (patch: number, cuts: Cuts): void => {
    const kind = plan.kinds[patch];
    const first = insideStarts[patch];
    const site = SITES_PER_PATCH * patch;
    for (let side = 0; side < 3; side++) {
      const { segments } = cuts[side];
      const source = sources[site + 3 + side];
      lines[LINE * side] = starts[sources[site + ((side + 1) % 3)] >>> 1];
      for (let step = 1; step < segments; step++)
        lines[LINE * side + step] = starts[source >>> 1] + (source & 1 ? segments - step : step) - 1;
      lines[LINE * side + segments] = starts[sources[site + ((side + 2) % 3)] >>> 1];
    }

    const ring = cuts[3].segments - 2;
    if (kind === KIND.lattice) {
      const points = (lattice ??= latticePoints(ring + 2));
      for (let k = 0, at = next; k < points.length; k++)
        indices[at + k] = points[k] < 3 * LINE ? lines[points[k]] : first + points[k] - 3 * LINE;
      next += points.length;
    } else if (kind === KIND.triangle) {
      for (let side = 0; side < 3; side++) {
        const start = first + ringIndex(ring, side, 0);
        for (let step = 0; step < ring; step++) lines[3 * LINE + step] = start + step;
        lines[3 * LINE + ring] = first + ringIndex(ring, side, ring);
        stitch(side, cuts[side].segments, ring);
      }
      fill(first, ring);
    } else {
      // The grid ends where the other half begins, and that half sees it upside down.
      const [start, sign] = kind === KIND.quad ? [first, 1] : [starts[site] - 1, -1];
      const rows = cuts[0].segments - 2;
      for (let step = 0; step <= ring; step++) lines[3 * LINE + step] = start + sign * step;
      stitch(2, cuts[2].segments, ring);
      for (let step = 0; step <= rows; step++)
        lines[3 * LINE + step] = start + sign * (rows - step) * (ring + 1);
      stitch(1, cuts[1].segments, rows);
      if (kind === KIND.quad) fill(first, ring, rows);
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
