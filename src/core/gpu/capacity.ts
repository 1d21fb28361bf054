/** How large the output buffers may be, and should be. */
import type { PreparedMesh } from '../mesh/prepare.ts';
import { cutPatch, INPUT_LEVEL, pointsInside, toFixedPoint, triangleCount } from '../pattern/factors.ts';
import type { ResolvedSettings } from '../settings.ts';
import { bufferLimit } from './buffers.ts';
import { vertexLayout } from './vertex-layout.ts';

export interface Size {
  triangles: number;
  vertices: number;
}

export const TRIANGLE_BYTES = 12;
// Where the size depends on the view, it is first guessed, and then grown with some room to spare.
const FIRST_GUESS = 2 ** 17;
const FIRST_GUESS_PER_PATCH = 512;
const HEADROOM = 1.25;

export const fits = (size: Size, room: Size): boolean =>
  size.triangles <= room.triangles && size.vertices <= room.vertices;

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

/** The output when no patch is cut. */
export const leastSize = (mesh: PreparedMesh, { poke }: ResolvedSettings): Size =>
  afterPoke({ triangles: mesh.patchCount, vertices: mesh.cornerSourceCount }, Boolean(poke));

export function budgetOf(device: GPUDevice, { maxTriangles }: ResolvedSettings): Size {
  const vertices = Math.floor(bufferLimit(device) / vertexLayout.arrayStride);
  // A fine mesh has two triangles to a vertex, so the vertex buffer fills first.
  return { triangles: Math.min(maxTriangles, 2 * vertices), vertices };
}

/** Exact for fixed density without culling. It always holds the input's own triangles. */
function expectedSize(mesh: PreparedMesh, settings: ResolvedSettings, budget: Size): Size {
  const { density, partitioning, maxFactor } = settings;
  const { patchCount, cornerSourceCount, edgeSourceCount } = mesh;
  if (density.mode === 'none') return leastSize(mesh, settings);
  if (density.mode !== 'fixed') {
    const triangles = Math.min(
      FIRST_GUESS_PER_PATCH * patchCount,
      Math.max(FIRST_GUESS, 4 * patchCount),
      budget.triangles,
    );
    return { triangles, vertices: cornerSourceCount + triangles };
  }
  const [edge, inside] = [density.factor, density.inside!].map((factor) => toFixedPoint(factor, maxFactor));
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
