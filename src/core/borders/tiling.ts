/**
 * Finds where the open edges of tiles coincide, and keeps that current as tiles come, go and move.
 *
 *   +-----------+-----+      A *stretch* runs from one corner of any tile to the next. Each tile along it has a *span*
 *   |           |  B  |      of one of its edges there. All stretches between the same tiles make a *border*, of which
 *   |     A     o-----o      each tile is one *side*. The stretches that end at one place make a *node* (o).
 *   |           |  C  |
 *   +-----------+-----+
 */
import { siteOf } from '../mesh/seams.ts';
import { cornersOfEdge, EDGE_STEPS } from './open-edges.ts';
import { lengthOf, linkOverlaps, pointAlong, shareAlong, touches, type Edge, type Tile } from './tile.ts';

/** The part of a tile's edge that lies along a stretch, in `EDGE_STEPS`. */
export interface Span {
  side: Side;
  stretch: number;
  site: number;
  from: number;
  to: number;
  /** Whether the stretch starts at `to`. */
  isReversed: boolean;
}

export interface Side {
  border: Border;
  index: number;
  tile: Tile;
  /** One for each stretch. */
  spans: Span[];
}

/** Stretch `s` of a border starts at its end `2 * s`, and stops at the next. */
export interface End {
  border: Border;
  index: number;
}

export interface Border {
  sides: Side[];
  /** For each end, all the ends at that place. The ends of a node share one array. */
  nodes: End[][];
  /** The borders that it has a node in common with, itself included. */
  related: Set<Border>;
}

/** Where an end lies on a side's edge. */
export function placeOfEnd({ spans }: Side, end: number): { site: number; at: number } {
  const { site, from, to, isReversed } = spans[end >> 1];
  return { site, at: (end & 1) === Number(isReversed) ? from : to };
}

/** A number that is the same for all the ends that lie at one place of a tile. */
function placeNumber(side: Side, end: number): number {
  const { site, at } = placeOfEnd(side, end);
  if (at > 0 && at < EDGE_STEPS) return site * EDGE_STEPS + at;
  return siteOf(side.tile.mesh.owners[cornersOfEdge(site)[Number(at > 0)]]) * EDGE_STEPS;
}

const inOrder = (a: Edge, b: Edge): number => a.tile.id - b.tile.id || a.site - b.site;

/** The shares of an edge at which it or an edge along it ends. */
function cutsOf(edge: Edge): number[] {
  const others = [...edge.overlaps];
  const slack = Math.max(edge.tile.tolerance, ...others.map(({ tile }) => tile.tolerance)) / lengthOf(edge);
  const shares = others.flatMap(({ start, end }) => [shareAlong(edge, start), shareAlong(edge, end)]);
  const cuts = [0];
  for (const share of shares.sort((a, b) => a - b))
    if (share > cuts.at(-1)! + slack && share < 1 - slack) cuts.push(share);
  return [...cuts, 1];
}

type Stretch = (Omit<Span, 'side' | 'stretch'> & { tile: Tile })[];

/** The stretches on which a tile is the first side, by their tiles. */
function stretchesOf(tile: Tile): Map<string, Stretch[]> {
  const known = new Map<Edge, number[]>();
  const cuts = (edge: Edge): number[] => known.get(edge) ?? known.set(edge, cutsOf(edge)).get(edge)!;
  const found = new Map<string, Stretch[]>();
  for (const edge of tile.edges.values()) {
    for (let k = 1; edge.overlaps.size > 0 && k < cuts(edge).length; k++) {
      const [start, end] = cuts(edge).slice(k - 1);
      const middle = pointAlong(edge, (start + end) / 2);
      const along = [...edge.overlaps].filter((other) => Math.abs(shareAlong(other, middle) - 0.5) < 0.5);
      if (along.length === 0 || along.some((other) => inOrder(other, edge) < 0)) continue;
      const stretch = [edge, ...along.sort(inOrder)].map((own) => {
        const [first, second] = [start, end].map((cut) => {
          const share = shareAlong(own, pointAlong(edge, cut));
          const nearest = cuts(own).reduce((a, b) => (Math.abs(b - share) < Math.abs(a - share) ? b : a));
          return Math.round(nearest * EDGE_STEPS);
        });
        const [from, to] = [Math.min(first, second), Math.max(first, second)];
        return { tile: own.tile, site: own.site, from, to, isReversed: first > second };
      });
      if (stretch.some(({ from, to }) => from === to)) continue;
      const key = stretch.map(({ tile }) => tile.id).join();
      (found.get(key) ?? found.set(key, []).get(key)!).push(stretch);
    }
  }
  return found;
}

const signatureOf = (stretches: Stretch[]): string =>
  stretches
    .flat()
    .map(({ tile, site, from, to, isReversed }) => [tile.id, site, from, to, isReversed])
    .join();

interface Entry {
  sides: Set<Side>;
  /** The borders on which it is the first side, by their signatures. */
  own: Map<string, Border>;
  /** By `placeNumber`. */
  ends: Map<number, Set<End>>;
}

/** What an `update` has done. */
export interface TilingChanges {
  removed: Border[];
  /** Those that are new, or whose nodes are. */
  relinked: Set<Border>;
  /** The tiles that have lost or gained a side. */
  tiles: Set<Tile>;
  misses: { tile: Tile; other: Tile; gap: number }[];
}

export class Tiling {
  private readonly entries = new Map<Tile, Entry>();
  private readonly ends = new Map<Border, End[]>();

  constructor(private readonly tolerance?: number) {}

  sidesOf(tile: Tile): ReadonlySet<Side> {
    return this.entries.get(tile)!.sides;
  }

  /** Takes the tiles that have come or moved, with their world matrices, and those that have gone, with none. */
  update(worlds: Map<Tile, ArrayLike<number> | undefined>): TilingChanges {
    const changes: TilingChanges = { removed: [], relinked: new Set(), tiles: new Set(), misses: [] };
    const affected = new Set(worlds.keys());
    const forEachOverlap = (visit: (edge: Edge, other: Edge) => void): void => {
      for (const tile of worlds.keys())
        for (const edge of tile.edges.values()) edge.overlaps.forEach((other) => visit(edge, other));
    };
    forEachOverlap((edge, other) => {
      other.overlaps.delete(edge);
      affected.add(other.tile);
    });
    const waiting = new Set(worlds.keys());
    for (const [tile, world] of worlds) {
      tile.edges.clear();
      if (!world) continue;
      if (!this.entries.has(tile))
        this.entries.set(tile, { sides: new Set(), own: new Map(), ends: new Map() });
      tile.place(world, this.tolerance);
      waiting.delete(tile);
      for (const other of this.entries.keys()) {
        const gap = !waiting.has(other) && touches(tile, other) && linkOverlaps(tile, other);
        if (gap) changes.misses.push({ tile, other, gap });
      }
    }
    forEachOverlap((_, other) => affected.add(other.tile));

    const loose = new Set<End>();
    for (const tile of affected) this.findBorders(tile, changes, loose);
    for (const gone of waiting) {
      this.entries.delete(gone);
      changes.tiles.delete(gone);
    }
    for (const end of loose) if (this.ends.has(end.border)) this.findNode(end, loose, changes);
    for (const border of changes.relinked)
      border.related = new Set(border.nodes.flat().map((end) => end.border));
    return changes;
  }

  /** A border that is as it was stays the same object. */
  private findBorders(tile: Tile, changes: TilingChanges, loose: Set<End>): void {
    const { own } = this.entries.get(tile)!;
    const found = new Map([...stretchesOf(tile).values()].map((each) => [signatureOf(each), each]));
    for (const [signature, border] of own) {
      if (found.delete(signature)) continue;
      own.delete(signature);
      changes.removed.push(border);
      for (const end of border.nodes.flat()) loose.add(end);
      this.register(border, 'delete', changes);
      this.ends.delete(border);
    }
    for (const [signature, stretches] of found) {
      const border: Border = { sides: [], nodes: [], related: new Set() };
      border.sides = stretches[0].map(({ tile }, index) => {
        const side: Side = { border, index, tile, spans: [] };
        side.spans = stretches.map((spans, stretch) => ({ ...spans[index], side, stretch }));
        return side;
      });
      const ends = Array.from({ length: 2 * stretches.length }, (_, index) => ({ border, index }));
      own.set(signature, border);
      this.ends.set(border, ends);
      for (const end of ends) loose.add(end);
      this.register(border, 'add', changes);
    }
  }

  private register(border: Border, action: 'add' | 'delete', changes: TilingChanges): void {
    for (const side of border.sides) {
      const { sides, ends } = this.entries.get(side.tile)!;
      changes.tiles.add(side.tile);
      sides[action](side);
      for (const end of this.ends.get(border)!) {
        const place = placeNumber(side, end.index);
        const there = ends.get(place) ?? new Set();
        there[action](end);
        if (there.size > 0) ends.set(place, there);
        else ends.delete(place);
      }
    }
  }

  private findNode(first: End, loose: Set<End>, changes: TilingChanges): void {
    const reached = new Set([first]);
    for (const { border, index } of reached)
      for (const side of border.sides)
        for (const end of this.entries.get(side.tile)!.ends.get(placeNumber(side, index))!) reached.add(end);
    // In an order that does not depend on which tile came first, since sums of floats would.
    const node = [...reached].sort((a, b) => {
      const [first, second] = [a, b].map(({ border, index }) => ({
        ...placeOfEnd(border.sides[0], index),
        id: border.sides[0].tile.id,
      }));
      return first.id - second.id || first.site - second.site || first.at - second.at;
    });
    for (const end of node) {
      end.border.nodes[end.index] = node;
      changes.relinked.add(end.border);
      loose.delete(end);
    }
  }
}
