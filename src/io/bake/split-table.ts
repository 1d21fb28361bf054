import { RANK_LEVELS } from '../../core/bisection/ranks.ts';

const FULLEST = 0.75;
const END_BITS = 9;
const END_MASK = (1 << END_BITS) - 1;
export const MOST_ROOTS = 2 ** (32 - END_BITS);

/**
 * The splits of a range of roots: a hash table in plain arrays, which threads hand over without a copy. A split's *end*
 * is the first level of the budget at which it is gone.
 */
export class SplitTable {
  /** Two words for each slot: the point, and its root above its end. A free slot has a point of 0. */
  words = new Int32Array(2);
  size = 0;
  /** By the last level that has them: how many nodes are split, and how many vertices that makes here. */
  nodes = new Int32Array(RANK_LEVELS);
  vertices = new Int32Array(RANK_LEVELS);
  firstRoot = 0;
  /** For each root, the depth from which no node is split. Most leaves lie there, and need no look-up. */
  depths = new Uint8Array(0);
  /** The root, point and end of splits that the roots of other ranges need. */
  outgoing: number[] = [];

  static withRoomFor(splits: number, [firstRoot, end]: number[]): SplitTable {
    const words = new Int32Array(2 << Math.ceil(Math.log2(splits / FULLEST + 2)));
    return Object.assign(new SplitTable(), { words, firstRoot, depths: new Uint8Array(end - firstRoot) });
  }

  /** One that another thread has sent has lost its methods. */
  static from(sent: SplitTable): SplitTable {
    return Object.assign(new SplitTable(), sent);
  }

  /** Where a split's words begin, or would. It holds until the next `set`. */
  find(root: number, point: number): number {
    const { words } = this;
    const mask = words.length - 2;
    const hash = Math.imul(point ^ (point >>> 15) ^ Math.imul(root, 0x85ebca6b), 0x9e3779b1);
    let at = (Math.imul(hash ^ (hash >>> 16), 0xc2b2ae35) >>> 4) & mask;
    while (words[at] !== 0 && (words[at] !== point || words[at + 1] >>> END_BITS !== root))
      at = (at + 2) & mask;
    return at;
  }

  /** 0 where there is no split. */
  endAt(at: number): number {
    return this.words[at + 1] & END_MASK;
  }

  set(at: number, root: number, point: number, end: number): void {
    const { words } = this;
    if (words[at] === 0) this.size++;
    words[at] = point;
    words[at + 1] = (root << END_BITS) | end;
    if (2 * this.size <= FULLEST * words.length) return;
    this.words = new Int32Array(2 * words.length);
    for (let from = 0; from < words.length; from += 2) {
      if (words[from] === 0) continue;
      const to = this.find(words[from + 1] >>> END_BITS, words[from]);
      this.words[to] = words[from];
      this.words[to + 1] = words[from + 1];
    }
  }
}
