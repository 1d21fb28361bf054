/**
 * A node's *rank* says how much it wants to be split: about 256 times the binary logarithm of what it has over what is
 * allowed, and 0 if it is content. Ranks are whole numbers, so that every pass, and the CPU, compare them alike.
 */

/** At a budget's level, the nodes that are split are those with a rank above this many times the level. */
export const RANKS_PER_LEVEL = 32;
export const RANK_LEVELS = 256;

/** Round sizes and settings meet exactly. This keeps rounding from deciding. */
export const TIE_BREAK = 1.00002;

const float = new Float32Array(1);
const bits = new Uint32Array(float.buffer);

/** `allowed` is the share of a node's size or error that is allowed. A float's bits step as the budget's levels do. */
export function rankOf(allowed: number): number {
  float[0] = allowed * TIE_BREAK;
  if (!(float[0] < 1)) return 0;
  return Math.min((0x3f800000 - bits[0] + 0x7fff) >>> 15, RANKS_PER_LEVEL * RANK_LEVELS);
}

export const levelOfRank = (rank: number): number => Math.floor((rank - 1) / RANKS_PER_LEVEL);

/** The first level at which no more than `room` nodes are split, from the number of nodes at each level. */
export function levelWithin(counts: ArrayLike<number>, room: number): number {
  let level = RANK_LEVELS;
  for (let split = 0; level > 0 && (split += counts[level - 1]) <= room;) level--;
  return level;
}
