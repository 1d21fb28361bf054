/** How the passes of bisection are sized, from the room for leaves. */
import type { Bisection } from '../bisection/choice.ts';
import { RANK_LEVELS } from '../bisection/ranks.ts';
import { firstRootKey, MAX_DEPTH } from '../bisection/tree.ts';
import { isSoftware } from './software.ts';

/** As `SearchProgress` in passes/bisect/levels.wgsl, rounded up. */
export const PROGRESS_BYTES = 4 * RANK_LEVELS * (MAX_DEPTH + 4);
export const NODE_BYTES = 12;

/** Closing a mesh takes more nodes than it keeps, most of all around a few deep ones. */
export const nodeSlots = (patchCount: number, pieces: number): number =>
  2 * firstRootKey(patchCount) + 3 * (pieces - patchCount) + 4096;

/** Enough threads to fill the device. Each workgroup first works out the budget's level, so more would only repeat that. */
export const widthOf = (device: GPUDevice): number => (isSoftware(device.adapterInfo) ? 2 ** 10 : 2 ** 17);

/** Sampling the surface costs more than reading factors, so less of it is risked. */
export const lookAheadOf = (threads: number, lattice: number): number =>
  Math.min(threads, lattice > 1 ? 2 ** 16 : 2 ** 14);

/** As in passes/bisect/search.wgsl. */
const generationsOf = (count: number, lookAhead: number): number =>
  Math.min(Math.floor(Math.log2(Math.max(lookAhead / count, 2))), 8);

/** Enough rounds of the search even if every node wants to be split. The last only keeps what the others found. */
export function searchRounds(patchCount: number, threads: number, { lattice, depth }: Bisection): number {
  let rounds = 1;
  for (let at = 0; at < depth; rounds++)
    at += generationsOf(patchCount * 2 ** at, lookAheadOf(threads, lattice));
  return rounds;
}

/** Few leaves leave the GPU idle, so each of their sites gets a thread. */
export const siteLanesOf = (pieces: number, lattice: number): number =>
  pieces > 2 ** 16 ? 1 : lattice > 1 ? 6 : 3;
