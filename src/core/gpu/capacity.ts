/** How large the output buffers may be, and should be. */
import { bisectionOf } from '../bisection/choice.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { piecesWithin } from '../pattern/divisions.ts';
import { cutPatch, INPUT_LEVEL, pointsInside, toFixedPoint, triangleCount } from '../pattern/factors.ts';
import { insideFactors } from '../settings/density-modes.ts';
import { inPieces, pokeFactor, splits, type ResolvedSettings } from '../settings/resolve.ts';
import { bufferLimit, PARENT_BYTES, PLAN_BYTES } from './buffers.ts';
import { NODE_BYTES, nodeSlots } from './node-table.ts';
import { vertexLayout } from './vertex-layout.ts';

export interface Size {
  triangles: number;
  vertices: number;
}

export const TRIANGLE_BYTES = 12;
// Where the size depends on the view, it is first guessed, and then grown with some room to spare.
const FIRST_GUESS = 2 ** 17;
const FIRST_GUESS_PER_PATCH = 512;
const FIRST_PIECES = 500;
const FIRST_LEAVES = 4096;
const HEADROOM = 1.25;

export const fits = (size: Size, limit: Size): boolean =>
  size.triangles <= limit.triangles && size.vertices <= limit.vertices;

const combined =
  (pick: (a: number, b: number) => number) =>
  (a: Size, b: Size): Size => ({
    triangles: pick(a.triangles, b.triangles),
    vertices: pick(a.vertices, b.vertices),
  });
export const smaller = combined(Math.min);
export const larger = combined(Math.max);

export const afterPoke = ({ triangles, vertices }: Size, pokes: boolean): Size =>
  pokes ? { triangles: 3 * triangles, vertices: vertices + triangles } : { triangles, vertices };

/** The output when no patch or piece is cut, or under bisection when each has its lattice. */
export function leastSize(mesh: PreparedMesh, settings: ResolvedSettings, pieces = mesh.patchCount): Size {
  const { patchCount, cornerSourceCount, edgeSourceCount, quadCount } = mesh;
  const side = bisectionOf(settings, patchCount)?.lattice ?? 1;
  const onPatches = (side - 1) * (edgeSourceCount + 2 * quadCount + (patchCount * (side - 2)) / 2);
  // A new piece brings the most where it lies on an open edge.
  const onPieces = ((pieces - patchCount) * side * (side + 1)) / 2;
  const vertices = settings.isolines ? 2 * pieces : cornerSourceCount + onPatches + onPieces;
  return afterPoke({ triangles: side * side * pieces, vertices }, Boolean(settings.poke));
}

/** The most pieces that a budget allows, or 0 where the passes work on the patches themselves. */
export function pieceBudgetOf(
  device: GPUDevice,
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  budget: Size,
): number {
  const { patchCount } = mesh;
  if (!splits(settings)) return inPieces(settings) ? patchCount : 0;
  const [least, withOneMore] = [0, 1].map((more) => leastSize(mesh, settings, patchCount + more));
  if (bisectionOf(settings, patchCount)) {
    const room = (key: keyof Size): number => (budget[key] - least[key]) / (withOneMore[key] - least[key]);
    const byTable = (bufferLimit(device) / NODE_BYTES - nodeSlots(patchCount, patchCount)) / 3;
    const more = Math.min(
      room('triangles'),
      room('vertices'),
      byTable,
      bufferLimit(device) / PLAN_BYTES - patchCount,
    );
    return patchCount + Math.floor(Math.max(more, 0));
  }
  const byVertices = patchCount + (budget.vertices - least.vertices) / 2;
  const byTriangles = piecesWithin(patchCount, budget.triangles / pokeFactor(settings));
  return Math.floor(Math.min(byTriangles, byVertices, bufferLimit(device) / PARENT_BYTES));
}

export function nextPieceCapacity(
  { patchCount }: PreparedMesh,
  settings: ResolvedSettings,
  budget: number,
  current: number,
  wanted: number,
): number {
  const side = bisectionOf(settings, patchCount)?.lattice;
  // A level of splitting that did not fit is rarely the last, so that grows by more than it asked for. Bisection grows
  // before it must, since a frame at a lower level would show.
  const grown = side
    ? 1.1 * wanted > current
      ? Math.ceil(1.4 * wanted)
      : 0
    : wanted > current
      ? 3 * wanted
      : 0;
  const first = side ? Math.ceil(FIRST_LEAVES / side ** 1.5) : FIRST_PIECES;
  return Math.min(Math.max(current, patchCount + first, grown), budget);
}

export function budgetOf(device: GPUDevice, mesh: PreparedMesh, maxTriangles: number): Size {
  const vertexBytes = Math.max(vertexLayout.arrayStride, 4 * mesh.extras.custom.size);
  const vertices = Math.floor(bufferLimit(device) / vertexBytes);
  // A fine mesh has two triangles to a vertex, so the vertex buffer fills first.
  return { triangles: Math.min(maxTriangles, 2 * vertices), vertices };
}

/** Exact for triangles at a fixed density without culling. It always holds the input's own triangles. */
export function expectedSize(mesh: PreparedMesh, settings: ResolvedSettings, budget: Size): Size {
  const { density, partitioning, maxFactor } = settings;
  const { patchCount, cornerSourceCount, edgeSourceCount } = mesh;
  const isPlain = !settings.isolines && !splits(settings);
  if ((density.mode === 'none' && isPlain) || bisectionOf(settings, patchCount))
    return leastSize(mesh, settings);
  if (density.mode !== 'fixed' || !isPlain || mesh.quadCount > 0) {
    const triangles = Math.min(
      FIRST_GUESS_PER_PATCH * patchCount,
      Math.max(FIRST_GUESS, 4 * patchCount),
      budget.triangles,
    );
    return { triangles, vertices: cornerSourceCount + triangles };
  }
  const [edge, inside] = [density.factor, insideFactors(density)[0]].map((factor) =>
    toFixedPoint(factor, maxFactor),
  );
  for (let level = 0; ; level++) {
    const cuts = cutPatch([edge, edge, edge, inside], partitioning, level);
    const size = afterPoke(
      {
        triangles: patchCount * triangleCount(cuts),
        vertices:
          cornerSourceCount +
          edgeSourceCount * (cuts[0].segments - 1) +
          patchCount * pointsInside(cuts[3].segments),
      },
      Boolean(settings.poke),
    );
    if (fits(size, budget) || level === INPUT_LEVEL) return size;
  }
}

/** Buffers only grow, until the budget falls below them. `wanted` is what the GPU last asked for. */
export function nextCapacity(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  budget: Size,
  current: Size,
  wanted: Size,
): Size {
  const expected = expectedSize(mesh, settings, budget);
  const next = (key: keyof Size): number => {
    const enough = Math.max(current[key], expected[key]);
    return Math.min(wanted[key] > enough ? Math.ceil(HEADROOM * wanted[key]) : enough, budget[key]);
  };
  return { triangles: next('triangles'), vertices: next('vertices') };
}
