/**
 * Bisection without its trees, which would take several times the memory of the mesh. A node is split if the middle of
 * its base is among its root's *splits*, and the nodes that this forces follow from that point's coordinates alone.
 * A point is the packed weights of the two corners after the root's apex.
 */
import { levelOfRank, RANK_LEVELS, RANKS_PER_LEVEL } from '../../core/bisection/ranks.ts';
import type { Roots } from '../../core/bisection/roots.ts';
import { WHOLE_CORNERS } from '../../core/bisection/tree.ts';
import type { NodeRanker } from '../../core/cpu/bisect/plan.ts';
import { LINK } from '../../core/mesh/seams.ts';
import { SITES_PER_PATCH } from '../../core/mesh/sites.ts';
import { WHOLE_WEIGHT } from '../../core/pattern/divisions.ts';
import { SplitTable } from './split-table.ts';

const WHOLE = WHOLE_WEIGHT;

export const apexOf = ({ rings }: Roots, root: number): number => rings[4 * root + 3];

/** A root's corners as the packed weights of its corners 1 and 2, from its apex on. */
export const cornersFrom = (apex: number): number[] => [0, 1, 2].map((k) => WHOLE_CORNERS[(apex + k) % 3]);

/** The point at these packed weights of a root's corners 1 and 2. */
export function pointAt(apex: number, packed: number): number {
  const x = packed & 0xffff;
  const y = packed >> 16;
  return apex === 0 ? packed : apex === 1 ? y | ((WHOLE - x - y) << 16) : (WHOLE - x - y) | (x << 16);
}

/** The edge that a split lies on, where the one opposite the apex is 0. Inside the root it is -1. */
export function sideOf(point: number): number {
  const x = point & 0xffff;
  const y = point >> 16;
  return x + y === WHOLE ? 0 : x === 0 ? 1 : y === 0 ? 2 : -1;
}

/** How far a point is from the start of its side. */
export const alongSide = (side: number, point: number): number =>
  side === 0 ? point >> 16 : side === 1 ? WHOLE - (point >> 16) : point & 0xffff;

const pointOn = (side: number, along: number): number =>
  side === 0 ? (WHOLE - along) | (along << 16) : side === 1 ? (WHOLE - along) << 16 : along;

/** Whether a root's site has vertices of its own. */
export const emits = ({ sources, owners }: Roots, site: number): boolean =>
  sources[site] === 2 * site || (owners[site] & LINK.collapsed) !== 0;

export const siteOfSide = (roots: Roots, root: number, side: number): number =>
  SITES_PER_PATCH * root + 3 + ((apexOf(roots, root) + side) % 3);

export class Splits {
  /** The roots and points of splits that have yet to force others. */
  private readonly pending: number[] = [];

  /** `tableOf` has nothing for a root that is another thread's. */
  constructor(
    private readonly roots: Roots,
    private readonly tableOf: (root: number) => SplitTable | undefined,
  ) {}

  /** Adds a split, and all that it forces. */
  add(root: number, point: number, end: number): void {
    const { pending } = this;
    this.addOne(this.tableOf(root)!, root, point, end);
    while (pending.length > 0) {
      const next = pending.pop()!;
      this.force(pending.pop()!, next, end);
    }
  }

  private addOne(table: SplitTable, root: number, point: number, end: number): void {
    const at = table.find(root, point);
    const before = table.endAt(at);
    if (before >= end) return;
    table.set(at, root, point, end);
    this.pending.push(root, point);
    const side = sideOf(point);
    const nodes = side < 0 ? 2 : 1;
    const vertices = side < 0 || emits(this.roots, siteOfSide(this.roots, root, side)) ? 1 : 0;
    table.nodes[end - 1] += nodes;
    table.vertices[end - 1] += vertices;
    if (before === 0) return;
    table.nodes[before - 1] -= nodes;
    table.vertices[before - 1] -= vertices;
  }

  /** The nodes on either side of a base need their apexes, which lie straight across from its middle. */
  private force(root: number, point: number, end: number): void {
    const { roots } = this;
    const table = this.tableOf(root)!;
    const x = point & 0xffff;
    const y = point >> 16;
    const step = (x | y) & -(x | y);
    const stepX = y & step;
    const stepY = stepX && !((x ^ y) & (2 * step)) ? 0 - (x & step) : x & step;
    const depth = 2 * (Math.clz32(step) - Math.clz32(WHOLE >> 1)) + (x & y & step ? 0 : 1);
    if (depth >= table.depths[root - table.firstRoot]) table.depths[root - table.firstRoot] = depth + 1;
    // The apex of the root itself is no split.
    for (let sign = 0; sign < 2 && depth > 0; sign++) {
      const apexX = sign ? x + stepX : x - stepX;
      const apexY = sign ? y + stepY : y - stepY;
      if (apexX >= 0 && apexY >= 0 && apexX + apexY <= WHOLE)
        this.addOne(table, root, apexX | (apexY << 16), end);
    }

    const side = sideOf(point);
    if (side < 0) return;
    const link = roots.rings[4 * root + ((apexOf(roots, root) + side) % 3)];
    const next = ((link >>> 1) / SITES_PER_PATCH) | 0;
    const along = alongSide(side, point);
    const theirs = pointOn(((link >>> 1) + 3 - apexOf(roots, next)) % 3, link & 1 ? WHOLE - along : along);
    const beyond = this.tableOf(next);
    if (beyond) this.addOne(beyond, next, theirs, end);
    else table.outgoing.push(next, theirs, end);
  }
}

export interface Search {
  /** Nodes are split that are still split at this level of the budget. */
  level: number;
  /** See `rankerOf`. */
  isHasty: boolean;
  /** It gives up past this many splits. */
  most: number;
  /** About how many a share has. */
  expected: number;
}

/** The splits of a range of roots, but for those that other roots force. */
export function findSplits(
  roots: Roots,
  [from, to]: number[],
  maxDepth: number,
  rankOf: NodeRanker,
  { level, most, expected }: Search,
): SplitTable {
  const table = SplitTable.withRoomFor(expected, [from, to]);
  const splits = new Splits(roots, (root) => (root >= from && root < to ? table : undefined));
  let [root, apex] = [from, 0];
  const visit = (a: number, b: number, c: number, depth: number, parentRank: number): void => {
    const rank = Math.min(rankOf(root, a, b, c, depth), parentRank);
    if (rank <= RANKS_PER_LEVEL * level || table.size > most) return;
    const middle = (b + c) >> 1;
    splits.add(root, pointAt(apex, middle), levelOfRank(rank) + 1);
    if (depth + 1 >= maxDepth) return;
    visit(middle, a, b, depth + 1, rank);
    visit(middle, c, a, depth + 1, rank);
  };
  for (; root < to; root++) {
    apex = apexOf(roots, root);
    const [a, b, c] = cornersFrom(apex);
    visit(a, b, c, 0, RANKS_PER_LEVEL * RANK_LEVELS);
  }
  return table;
}

const PROBES = 4096;

/**
 * About how many nodes are split at each level, from random walks down the trees (Knuth 1975, "Estimating the Efficiency
 * of Backtrack Programs"). It leaves out those that neighbours force.
 */
export function estimateSplits(roots: Roots, maxDepth: number, rankOf: NodeRanker): Float64Array {
  const counts = new Float64Array(RANK_LEVELS);
  const probes = Math.min(PROBES, 64 * roots.count);
  for (let probe = 0, random = 1; probe < probes; probe++) {
    const root = Math.floor(((probe + 0.5) / probes) * roots.count);
    let [a, b, c] = cornersFrom(apexOf(roots, root));
    for (let depth = 0, rank = Infinity; depth < maxDepth; depth++) {
      rank = Math.min(rankOf(root, a, b, c, depth), rank);
      if (rank === 0) break;
      counts[levelOfRank(rank)] += (2 ** depth * roots.count) / probes;
      random = Math.imul(random, 1664525) + 1013904223;
      [a, b, c] = (random | 0) < 0 ? [(b + c) >> 1, c, a] : [(b + c) >> 1, a, b];
    }
  }
  return counts;
}
