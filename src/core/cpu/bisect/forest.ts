/** The trees of nodes, in typed arrays. A node's children lie side by side, and are made when first asked for. */
import type { Roots } from '../../bisection/roots.ts';
import { WHOLE_CORNERS } from '../../bisection/tree.ts';
import { SITES_PER_PATCH } from '../../mesh/sites.ts';
import { WHOLE_WEIGHT } from '../../pattern/divisions.ts';

/** A node's words. Its corners are packed weights in its root. A root has no parent, and a leaf 0 for its first child. */
export const NODE = {
  a: 0,
  b: 1,
  c: 2,
  root: 3,
  parent: 4,
  child: 5,
  across: 6,
  rank: 7,
  stride: 8,
} as const;
const { a: A, b: B, c: C, root: ROOT, parent: PARENT, child: CHILD, across: ACROSS, stride: STRIDE } = NODE;

export class Forest {
  /** The roots come first. */
  words: Int32Array;
  count = 0;

  constructor(readonly roots: Roots) {
    this.words = new Int32Array(STRIDE * (2 * roots.count + 1024));
    for (let root = 0; root < roots.count; root++) {
      const apex = roots.rings[4 * root + 3];
      this.add(WHOLE_CORNERS[apex], WHOLE_CORNERS[(apex + 1) % 3], WHOLE_CORNERS[(apex + 2) % 3], root, -1);
    }
  }

  /** The first of a node's two children. */
  childOf(node: number): number {
    const { words } = this;
    const at = STRIDE * node;
    if (words[at + CHILD]) return words[at + CHILD];
    const first = (words[at + CHILD] = this.count);
    const middle = (words[at + B] + words[at + C]) >> 1;
    this.add(middle, words[at + A], words[at + B], words[at + ROOT], node);
    this.add(middle, words[at + C], words[at + A], words[at + ROOT], node);
    return first;
  }

  /** The next of the nodes that share a base. On an open edge, that is the node itself. */
  nextAcross(node: number): number {
    const { words } = this;
    const at = STRIDE * node;
    if (words[at + ACROSS] >= 0) return words[at + ACROSS];
    const middle = (words[at + B] + words[at + C]) >> 1;
    const x = middle & 0xffff;
    const y = middle >> 16;
    let next: number;
    if (x > 0 && y > 0 && x + y < WHOLE_WEIGHT) {
      // The base lies on the cut between two of its ancestors.
      let own = node;
      while (this.offMedian(words[STRIDE * own + PARENT], middle) !== 0) own = words[STRIDE * own + PARENT];
      const first = words[STRIDE * words[STRIDE * own + PARENT] + CHILD];
      next = this.descend(2 * first + 1 - own, middle);
      this.words[STRIDE * next + ACROSS] = node;
    } else {
      const link = this.roots.rings[4 * words[at + ROOT] + (x === 0 ? 1 : y === 0 ? 2 : 0)];
      const fromStart = x === 0 ? WHOLE_WEIGHT - y : y === 0 ? x : y;
      const along = link & 1 ? WHOLE_WEIGHT - fromStart : fromStart;
      const edge = (link >>> 1) % 3;
      const theirs =
        (WHOLE_CORNERS[(edge + 1) % 3] * (WHOLE_WEIGHT - along) + WHOLE_CORNERS[(edge + 2) % 3] * along) /
        WHOLE_WEIGHT;
      next = this.descend(Math.floor((link >>> 1) / SITES_PER_PATCH), theirs);
    }
    return (this.words[at + ACROSS] = next);
  }

  /** The node below another whose base has this middle. */
  private descend(node: number, middle: number): number {
    while (this.words[STRIDE * node + B] + this.words[STRIDE * node + C] !== 2 * middle)
      node = this.childOf(node) + (this.offMedian(node, middle) > 0 ? 1 : 0);
    return node;
  }

  /** Positive on the side of child 1. */
  private offMedian(node: number, point: number): number {
    const { words } = this;
    const apex = words[STRIDE * node + A];
    const middle = (words[STRIDE * node + B] + words[STRIDE * node + C]) >> 1;
    const x = apex & 0xffff;
    const y = apex >> 16;
    return ((middle & 0xffff) - x) * ((point >> 16) - y) - ((middle >> 16) - y) * ((point & 0xffff) - x);
  }

  private add(a: number, b: number, c: number, root: number, parent: number): void {
    const at = STRIDE * this.count++;
    if (at === this.words.length) {
      const grown = new Int32Array(2 * at);
      grown.set(this.words);
      this.words = grown;
    }
    const { words } = this;
    words[at + A] = a;
    words[at + B] = b;
    words[at + C] = c;
    words[at + ROOT] = root;
    words[at + PARENT] = parent;
    words[at + ACROSS] = -1;
  }
}
