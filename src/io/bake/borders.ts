import type { Roots } from '../../core/bisection/roots.ts';
import type { Seams } from '../../core/cpu/emit-vertices.ts';
import { LINK, siteOf } from '../../core/mesh/seams.ts';
import { SITES_PER_PATCH } from '../../core/mesh/sites.ts';
import { WHOLE_WEIGHT } from '../../core/pattern/divisions.ts';

const rootOf = (site: number): number => (site / SITES_PER_PATCH) | 0;

/** The vertices on the roots' borders, by which the shares are joined. A root has few, so they are searched in turn. */
export class Borders {
  /** For each root: its share's list, and where its own entries start and end in that. */
  private readonly lists: Int32Array[];
  private readonly spans: Uint32Array;

  constructor(private readonly roots: Roots) {
    this.lists = new Array(roots.count).fill(undefined);
    this.spans = new Uint32Array(2 * roots.count);
  }

  /** Takes a share's `onBorders`, and numbers its vertices on from `first`. */
  add([from, to]: number[], list: Int32Array, first: number): void {
    this.lists.fill(list, from, to);
    for (let root = from, at = 0; root < to; root++) {
      this.spans[2 * root] = at;
      for (; at < list.length && rootOf(list[at]) === root; at += 3) list[at + 2] += first;
      this.spans[2 * root + 1] = at;
    }
  }

  vertexAt(site: number, along: number): number {
    const list = this.lists[rootOf(site)];
    let at = this.spans[2 * rootOf(site)];
    while (at < list.length && (list[at] !== site || list[at + 1] !== along)) at += 3;
    return list[at + 2];
  }

  readonly seams: Seams = (visit) => {
    const { owners, pieces, count } = this.roots;
    for (let root = 0; root < count; root++) {
      const list = this.lists[root];
      for (let at = this.spans[2 * root]; at < this.spans[2 * root + 1]; at += 3) {
        const link = owners[list[at]];
        if (link & LINK.collapsed) {
          const corner = SITES_PER_PATCH * root + ((list[at] + 1) % 3);
          visit(list[at + 2], this.vertexAt(siteOf(owners[corner]), 0), 0, pieces[4 * root + 3]);
        } else if (siteOf(link) !== list[at]) {
          const along = link & LINK.reversed ? WHOLE_WEIGHT - list[at + 1] : list[at + 1];
          visit(list[at + 2], this.vertexAt(siteOf(link), along), link, pieces[4 * root + 3]);
        }
      }
    }
  };
}
