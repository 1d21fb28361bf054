/** Whether a mesh is split by bisection, and how. */
import { factorOf, falloffOf, isInPixels } from '../settings/density-modes.ts';
import { pokeFactor, splits, type ResolvedSettings } from '../settings/resolve.ts';
import { firstRootKey, MAX_DEPTH } from './tree.ts';

export interface Bisection {
  /** The segments of each edge of a leaf. At 1, nodes are measured against the true surface; above, by their factors. */
  lattice: number;
  depth: number;
  /** Over this many ranks, a new vertex moves from its edge to the surface. */
  morphRanks: number;
}

const LARGEST_LATTICE = 16;

/** A lattice is a mesh's least detail too, so it suits few patches. With many, the hardware's patterns do better. */
function latticeFor(settings: ResolvedSettings, patchCount: number): number | undefined {
  const { density, partitioning, hooks, maxTriangles } = settings;
  const varies = density.mode === 'edge' || (falloffOf(density) && factorOf(density)! > LARGEST_LATTICE);
  if (!varies || !partitioning.startsWith('fractional') || hooks?.program.setsFactors) return undefined;
  const room = maxTriangles / pokeFactor(settings) / 16;
  return [LARGEST_LATTICE, 8, 4].find(
    (size) => patchCount * size * size <= Math.min(room, size > 4 ? 2048 : 8192),
  );
}

export function bisectionOf(settings: ResolvedSettings, patchCount: number): Bisection | undefined {
  const { density, groups, displacement, hooks, maxFactor } = settings;
  // Each of several maps is read by a pass of its own, so no one pass could measure the surface.
  if (!splits(settings) || groups || displacement?.layers) return undefined;
  const isMeasured =
    ['adaptive', 'tolerance', 'length'].includes(density.mode) && !hooks?.program.setsFactors;
  const lattice = isMeasured ? 1 : latticeFor(settings, patchCount);
  if (!lattice) return undefined;
  // A key is 32 bits. At an even depth, all three edges of a patch are cut alike.
  const deepest = Math.min(Math.clz32(firstRootKey(patchCount)) & ~1, MAX_DEPTH);
  return {
    lattice,
    depth: Math.min(2 * Math.ceil(Math.log2(maxFactor / lattice)), deepest),
    // While a vertex is on its way the error is a little greater, so a measured one hurries.
    morphRanks: !isMeasured ? 112 : isInPixels(density) ? 64 : 1,
  };
}

/** A node is compared with the true surface at the points that cut its edges into this many segments. */
export const SAMPLE_SEGMENTS = 6;
/**
 * A prefiltered map has nothing finer than the allowed error, so a node's error is at most this share of its base. The
 * roughest ground then has about as many triangles as with edges of that length.
 */
export const FILTERED_ERROR = 0.9;
/** The spacing that the map is then filtered for, as a share of the allowed error: the shortest edges of those triangles. */
export const FILTERED_SPACING = 0.5;
/** A hook's detail between the samples cannot be known. It is taken to be this share of their spacing. */
export const HOOK_DETAIL = 0.25;
/** The ancestors of a leaf whose vertices can be on their way at once. */
export const MORPH_LEVELS = 12;
/** The share of a coordinate that may be rounding error, in 32 bits. */
export const POSITION_NOISE = 4e-7;
