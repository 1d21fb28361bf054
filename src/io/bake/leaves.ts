/** The triangles and vertices that splits make, in the order in which core/cpu/bisect gives them. */
import type { Roots } from '../../core/bisection/roots.ts';
import { inPatch } from '../../core/bisection/tree.ts';
import type { Job } from '../../core/cpu/job.ts';
import { createVertices, VertexWriter, type Vertices } from '../../core/cpu/vertex-writer.ts';
import { SITES_PER_PATCH } from '../../core/mesh/sites.ts';
import { WHOLE_WEIGHT } from '../../core/pattern/divisions.ts';
import type { SplitTable } from './split-table.ts';
import { alongSide, apexOf, cornersFrom, emits, pointAt, sideOf, siteOfSide } from './splits.ts';

/** A range of roots, and how much it holds at a level of the budget. */
export interface LeafShare {
  range: number[];
  level: number;
  vertices: number;
  triangles: number;
}

/** A place on a root's border is a site and how far along it is, which at a corner is 0. */
export interface Leaves {
  vertices: Vertices;
  /** They count from the share's first vertex. A negative one is the complement of an index into `borrowed`. */
  indices: Int32Array<ArrayBuffer>;
  /** The places of vertices that other sites emit. */
  borrowed: Int32Array<ArrayBuffer>;
  /** For each of its own vertices on a border: the place, and the vertex. */
  onBorders: Int32Array<ArrayBuffer>;
  /** The triangles of each material group. */
  groupSizes: number[];
}

export function countLeaves(roots: Roots, range: number[], splits: SplitTable, level: number): LeafShare {
  const share = { range, level, vertices: 0, triangles: range[1] - range[0] };
  for (let root = range[0]; root < range[1]; root++)
    for (let k = 0; k < 3; k++) share.vertices += Number(emits(roots, SITES_PER_PATCH * root + k));
  for (let last = level; last < splits.nodes.length; last++) {
    share.triangles += splits.nodes[last];
    share.vertices += splits.vertices[last];
  }
  return share;
}

export function emitLeaves(job: Job, roots: Roots, splits: SplitTable, share: LeafShare): Leaves {
  const { level } = share;
  const writer = new VertexWriter(job, createVertices(job, share.vertices), level, true);
  const indices = new Int32Array(3 * share.triangles);
  const [borrowed, onBorders]: number[][] = [[], []];
  // For each slot of the splits, and then for the root's corners: its index, once a leaf has used it.
  const UNUSED = 2 ** 30 - 1;
  const numbers = new Int32Array(splits.words.length / 2 + 3).fill(UNUSED);
  const firstCorner = numbers.length - 3;
  const leaf = new Uint32Array(3);
  let [root, apex, deepest, next] = [0, 0, 0, 0];

  const numberOf = (packed: number, slot: number, k: number): number => {
    const point = pointAt(apex, packed);
    const side = sideOf(point);
    if (side >= 0) {
      const isCorner = slot >= firstCorner;
      const site = isCorner
        ? SITES_PER_PATCH * root + ((apex + slot - firstCorner) % 3)
        : siteOfSide(roots, root, side);
      const along = isCorner ? 0 : alongSide(side, point);
      const source = roots.sources[site];
      if (!emits(roots, site))
        return ~(borrowed.push(source >>> 1, source & 1 ? WHOLE_WEIGHT - along : along) - 2);
      onBorders.push(site, along, writer.count);
    }
    writer.writeCorner(leaf, 0, k);
    return writer.count - 1;
  };

  const visit = (
    a: number,
    b: number,
    c: number,
    slotA: number,
    slotB: number,
    slotC: number,
    depth: number,
  ): void => {
    const middle = (b + c) >> 1;
    const at = depth < deepest ? splits.find(root, pointAt(apex, middle)) : -1;
    if (at >= 0 && splits.endAt(at) > level) {
      const slot = at >> 1;
      visit(middle, a, b, slot, slotA, slotB, depth + 1);
      return visit(middle, c, a, slot, slotC, slotA, depth + 1);
    }
    if (numbers[slotA] === UNUSED || numbers[slotB] === UNUSED || numbers[slotC] === UNUSED) {
      leaf[0] = inPatch(roots.pieces, root, a);
      leaf[1] = inPatch(roots.pieces, root, b);
      leaf[2] = inPatch(roots.pieces, root, c);
      if (numbers[slotA] === UNUSED) numbers[slotA] = numberOf(a, slotA, 0);
      if (numbers[slotB] === UNUSED) numbers[slotB] = numberOf(b, slotB, 1);
      if (numbers[slotC] === UNUSED) numbers[slotC] = numberOf(c, slotC, 2);
    }
    indices[next++] = numbers[slotA];
    indices[next++] = numbers[slotB];
    indices[next++] = numbers[slotC];
  };

  const { groupStarts = [0, Infinity] } = job.mesh;
  const groupSizes = new Array<number>(groupStarts.length - 1).fill(0);
  let group = 0;
  for (root = share.range[0]; root < share.range[1]; root++) {
    const [patch, first] = [roots.pieces[4 * root + 3], next];
    while (patch >= groupStarts[group + 1]) group++;
    apex = apexOf(roots, root);
    deepest = splits.depths[root - splits.firstRoot];
    numbers[firstCorner] = numbers[firstCorner + 1] = numbers[firstCorner + 2] = UNUSED;
    writer.moveTo(patch);
    const [a, b, c] = cornersFrom(apex);
    visit(a, b, c, firstCorner, firstCorner + 1, firstCorner + 2, 0);
    groupSizes[group] += (next - first) / 3;
  }
  return {
    vertices: writer.vertices,
    indices,
    borrowed: Int32Array.from(borrowed),
    onBorders: Int32Array.from(onBorders),
    groupSizes,
  };
}
