/**
 * A quad is kept as two patches, its halves. Each starts at its right angle, so that the diagonal is its edge 0,
 * and the second is the first turned by half a circle:
 *
 *   3-------2    v
 *   | \  B  |    |       A = 0 1 3
 *   |  A  \ |    +-- u   B = 2 3 1
 *   0-------1
 */
import type { MeshData } from '../types.ts';
import { vec3At } from '../vector.ts';
import { clipEars } from './clip-ears.ts';

/** The most corners of a face, and on a cage the most faces at a point. */
export const MAX_FACE_SIZE = 1024;

/** What a patch is, or what pattern it gets. The first four lie above the crease in a patch's fourth word. */
export const KIND = { triangle: 0, quad: 1, other_half: 2, isolines: 3, lattice: 4, shift: 30 } as const;

export const isHalf = (kind: number): boolean => kind === KIND.quad || kind === KIND.other_half;
export const partnerOf = (patch: number, kind: number): number =>
  kind === KIND.quad ? patch + 1 : patch - 1;
export const kindOf = (patches: Uint32Array, patch: number): number => patches[4 * patch + 3] >>> KIND.shift;

export interface Halved {
  /** Three for each patch. */
  indices: ArrayLike<number>;
  /** Absent where all are triangles. */
  kinds?: Uint8Array;
  /** In patches. */
  groupSizes?: number[];
}

const [WHOLE, HALVES] = [
  [0, 1, 2],
  [0, 1, 3, 2, 3, 1],
];

const earsOf = (
  positions: Float32Array,
  corners: ArrayLike<number>,
  first: number,
  length: number,
): number[] => clipEars(Array.from({ length }, (_, k) => vec3At(positions, 3 * corners[first + k])));

/** A face with more corners becomes triangles. */
export function halveQuads(
  { positions, faceSizes, groupSizes }: MeshData,
  corners: ArrayLike<number>,
  patchCount: number,
): Halved {
  if (corners.length === 3 * patchCount) return { indices: corners, groupSizes };
  const indices = new Uint32Array(3 * patchCount);
  const kinds = new Uint8Array(patchCount);
  let [face, at, patch] = [0, 0, 0];
  const sizes = (groupSizes ?? [Infinity]).map((faces) => {
    const first = patch;
    for (const end = face + faces; face < end && patch < patchCount; face++) {
      const size = typeof faceSizes === 'object' ? faceSizes[face] : 4;
      const order = size > 4 ? earsOf(positions, corners, at, size) : size === 4 ? HALVES : WHOLE;
      for (let k = 0; k < order.length; k++) indices[3 * patch + k] = corners[at + order[k]];
      if (size === 4) {
        kinds[patch] = KIND.quad;
        kinds[patch + 1] = KIND.other_half;
      }
      at += size;
      patch += size - 2;
    }
    return patch - first;
  });
  return { indices, kinds, groupSizes: groupSizes && sizes };
}

/** A `perPatch` density's factors, as four for each patch. A half's diagonal holds the inside along V. */
export function factorsByPatch(
  kindAt: (patch: number) => number,
  given: Float32Array,
): Float32Array<ArrayBuffer> {
  const factors = new Float32Array(Math.ceil((4 * given.length) / 3));
  let patch = 0;
  for (let at = 0; at < given.length; patch++, at += 4) {
    if (kindAt(patch) === KIND.triangle) {
      for (let k = 0; k < 4; k++) factors[4 * patch + k] = given[at + k];
      continue;
    }
    const [left, bottom, right, top, alongU, alongV] = given.slice(at, at + 6);
    const diagonal = Math.min(left, bottom, right, top) > 0 ? Math.max(alongV || 1, 1) : 0;
    factors.set([diagonal, left, bottom, alongU, diagonal, right, top, alongU], 4 * patch++);
    at += 2;
  }
  return factors.subarray(0, 4 * patch);
}
