/** Finds the nodes to split, as the search and close passes in gpu/passes/bisect do. */
import { levelOfRank, levelWithin, RANK_LEVELS, RANKS_PER_LEVEL } from '../../bisection/ranks.ts';
import { NODE, type Forest } from './forest.ts';

const { rank: RANK, parent: PARENT, stride: STRIDE } = NODE;

export interface Found {
  level: number;
  /** The leaves at that level. */
  count: number;
  /** The leaves that there would be without a budget. Far above the budget, it is an estimate. */
  demand: number;
}

/**
 * Splitting a node splits its parent and all that share its base, so that no T-junction is left. After this, a parent's
 * rank is no less than its children's, and nodes that share a base have the same.
 */
function close(forest: Forest, threshold: number): void {
  const pending: number[] = [];
  let next = forest.count - 1;
  const raise = (node: number, rank: number): void => {
    if (node < 0 || forest.words[STRIDE * node + RANK] >= rank) return;
    forest.words[STRIDE * node + RANK] = rank;
    // An earlier node still has its turn to come.
    if (node >= next) pending.push(node);
  };
  for (; next >= 0; next--) {
    for (let node: number | undefined = next; node !== undefined; node = pending.pop()) {
      const rank = forest.words[STRIDE * node + RANK];
      if (rank <= threshold) continue;
      raise(forest.words[STRIDE * node + PARENT], rank);
      raise(forest.nextAcross(node), rank);
    }
  }
}

/** Ranks the forest's nodes. `room` is the most nodes that may be split, and `least` the level to start from. */
export function search(
  forest: Forest,
  depth: number,
  rankOfNode: (node: number, depth: number) => number,
  room: number,
  least = 0,
): Found {
  const counts = new Uint32Array(RANK_LEVELS);
  let level = least;
  const consider = (node: number, at: number, parentRank: number): void => {
    const rank = Math.min(rankOfNode(node, at), parentRank);
    if (rank <= RANKS_PER_LEVEL * level) return;
    counts[levelOfRank(rank)]++;
    forest.words[STRIDE * node + RANK] = rank;
  };
  for (let root = 0; root < forest.roots.count; root++) consider(root, 0, RANKS_PER_LEVEL * RANK_LEVELS);
  for (let at = 1, next = 0; at <= depth; at++) {
    level = Math.max(levelWithin(counts, room), least);
    for (const end = forest.count; at < depth && next < end; next++) {
      const rank = forest.words[STRIDE * next + RANK];
      for (let side = 0; side < 2 && rank > RANKS_PER_LEVEL * level; side++)
        consider(forest.childOf(next) + side, at, rank);
    }
  }

  const threshold = RANKS_PER_LEVEL * level;
  close(forest, threshold);
  counts.fill(0);
  for (let node = 0; node < forest.count; node++) {
    const rank = forest.words[STRIDE * node + RANK];
    if (rank > threshold) counts[levelOfRank(rank)]++;
  }
  const leavesAt = (from: number): number =>
    counts.slice(from).reduce((sum, split) => sum + split, forest.roots.count);
  const fitting = Math.max(levelWithin(counts, room), level);
  return {
    level: fitting,
    count: leavesAt(fitting),
    demand: Math.floor(Math.min(leavesAt(level) * 2 ** (level / 8), 2 ** 30)),
  };
}
