/** How large the output buffers may be, and should be. */
import type { PreparedMesh } from '../mesh/prepare.ts';
import { piecesWithin } from '../pattern/divisions.ts';
import { cutPatch, INPUT_LEVEL, pointsInside, toFixedPoint, triangleCount } from '../pattern/factors.ts';
import { insideFactors } from '../settings/density-modes.ts';
import { inPieces, pokeFactor, splits, type ResolvedSettings } from '../settings/resolve.ts';
import { bufferLimit, PARENT_BYTES } from './buffers.ts';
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

/** The output when no patch or piece is cut. Each new piece brings at most one vertex. */
export function leastSize(
  mesh: PreparedMesh,
  { poke, isolines }: ResolvedSettings,
  pieces = mesh.patchCount,
): Size {
  const vertices = isolines ? 2 * pieces : mesh.cornerSourceCount + pieces - mesh.patchCount;
  return afterPoke({ triangles: pieces, vertices }, Boolean(poke));
}

/** The most pieces that a budget allows, or 0 where the passes work on the patches themselves. */
export function pieceBudgetOf(
  device: GPUDevice,
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  budget: Size,
): number {
  if (!splits(settings)) return inPieces(settings) ? mesh.patchCount : 0;
  const byVertices = mesh.patchCount + (budget.vertices - leastSize(mesh, settings).vertices) / 2;
  const byTriangles = piecesWithin(mesh.patchCount, budget.triangles / pokeFactor(settings));
  return Math.floor(Math.min(byTriangles, byVertices, bufferLimit(device) / PARENT_BYTES));
}

/** A level of splitting that did not fit is rarely the last, so this grows by more than it asked for. */
export const nextPieceCapacity = (
  mesh: PreparedMesh,
  budget: number,
  current: number,
  wanted: number,
): number =>
  Math.min(Math.max(current, mesh.patchCount + FIRST_PIECES, wanted > current ? 3 * wanted : 0), budget);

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
  if (density.mode === 'none' && isPlain) return leastSize(mesh, settings);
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
