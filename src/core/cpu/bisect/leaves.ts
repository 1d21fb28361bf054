/** Lists the leaves as pieces, and links their sites. gpu/passes/bisect/leaves.wgsl does the same on the GPU. */
import { MORPH_LEVELS, type Bisection } from '../../bisection/choice.ts';
import { linkPieces } from '../../bisection/link-pieces.ts';
import { RANKS_PER_LEVEL } from '../../bisection/ranks.ts';
import { inPatch } from '../../bisection/tree.ts';
import { SITES_PER_PATCH } from '../../mesh/sites.ts';
import type { Patches } from '../requests.ts';
import { NODE, type Forest } from './forest.ts';
import type { Found } from './search.ts';

export interface Leaves extends Required<Patches> {
  /** The way down from each leaf's root, as the lowest bits of its key have it. Empty where nothing morphs. */
  keys: Uint32Array;
  /** For each leaf and each of its ancestors, from its parent up: the ranks until that one's vertices are in place. */
  lags: Uint8Array;
}

/** It empties the forest. */
export function listLeaves(
  forest: Forest,
  { level, count }: Found,
  { lattice, morphRanks }: Bisection,
): Leaves {
  const { roots } = forest;
  const threshold = RANKS_PER_LEVEL * level;
  const pieces = new Uint32Array(4 * count);
  const keys = new Uint32Array(morphRanks > 1 ? count : 0);
  const lags = new Uint8Array(MORPH_LEVELS * keys.length);
  const lagsByDepth = new Uint8Array(32);
  let leaf = 0;
  const visit = (node: number, key: number, depth: number): void => {
    const { words } = forest;
    const at = NODE.stride * node;
    const excess = words[at + NODE.rank] - threshold;
    if (excess > 0) {
      lagsByDepth[depth] = Math.max(morphRanks - excess, 0);
      const child = forest.childOf(node);
      visit(child, 2 * key, depth + 1);
      return visit(child + 1, 2 * key + 1, depth + 1);
    }
    for (let k = 0; k < 4; k++) pieces[4 * leaf + k] = words[at + k];
    if (morphRanks > 1) keys[leaf] = key;
    for (let up = 0; up < Math.min(MORPH_LEVELS, depth) && lagsByDepth[depth - 1 - up]; up++)
      lags[MORPH_LEVELS * leaf + up] = lagsByDepth[depth - 1 - up];
    leaf++;
  };
  for (let root = 0; root < roots.count; root++) visit(root, 0, 0);
  // The nodes take more memory than the links will, so they go first.
  forest.words = new Int32Array(0);

  const links = linkPieces(roots, pieces, lattice > 1 ? SITES_PER_PATCH : 3);
  for (let at = 0; at < pieces.length; at += 4) {
    const root = pieces[at + 3];
    for (let k = 0; k < 3; k++) pieces[at + k] = inPatch(roots.pieces, root, pieces[at + k]);
    pieces[at + 3] = roots.pieces[4 * root + 3];
  }
  return { count, pieces, ...links, keys, lags };
}
