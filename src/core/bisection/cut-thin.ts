/**
 * Bisection halves all edges of a root alike, so a thin one would make n² thin triangles where n good ones do. This cuts
 * thin patches into well-shaped pieces first: it halves their long edges, from the longest down, and keeps each patch's
 * pieces a Delaunay triangulation by Lawson's flips. Lengths are demands: see demands.ts.
 */
import { LINK, siteOf } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { WHOLE_WEIGHT } from '../pattern/divisions.ts';
import { spanOf, WHOLE_CORNERS } from './tree.ts';

/** A piece is thin if it is this many times longer than high. Half a square is 2. */
const THIN = 2.6;
/** A piece this long is cut whatever its shape, as the keys of many roots leave few bits for depth. */
const LONGEST = 32;
/** A point inside a thin patch would only make thinner pieces, so a border counts as this much longer. */
const BORDER_BIAS = 1.5;
/** Nothing is cut unless thin patches would take this share of the triangles more than they need. */
const LEAST_WASTE = 0.2;

/**
 * A piece is where its words begin, and a *slot* is that plus 0, 1 or 2. A slot has a corner's packed weights. Further on
 * it has the side opposite, and the slot that came to the same edge before it. A piece that is gone has no patch.
 */
const [SIDE, EARLIER, PATCH, BEST, STRIDE] = [3, 6, 9, 10, 11];
/** A side is an edge's number, shifted past these flags. It lies inside its patch, or on its border, which may be a point. */
const [REVERSED, INNER, COLLAPSED, FLAG_BITS] = [1, 2, 4, 3];

const next = (slot: number): number => (slot % STRIDE === 2 ? slot - 2 : slot + 1);

const xOf = (point: number): number => point & 0xffff;
const yOf = (point: number): number => point >>> 16;

/** Twice a triangle's area, in units of weight. */
const areaOf = (a: number, b: number, c: number): number =>
  (xOf(b) - xOf(a)) * (yOf(c) - yOf(a)) - (yOf(b) - yOf(a)) * (xOf(c) - xOf(a));

/** Twice the area of a triangle with these squared sides, by Heron's formula. */
const areaBySides = (a: number, b: number, c: number): number =>
  Math.sqrt(Math.max(4 * a * b - (a + b - c) ** 2, 0)) / 2;

function isWorthCutting(demands: Float64Array): boolean {
  let [whole, waste] = [0, 0];
  for (let at = 0; at < demands.length; at += 3) {
    const longest = Math.max(demands[at], demands[at + 1], demands[at + 2]);
    const area = areaBySides(demands[at], demands[at + 1], demands[at + 2]);
    whole += Math.max(longest, 1);
    waste += Math.max(longest - THIN * area - 2 * Math.sqrt(longest), 0);
  }
  return waste > LEAST_WASTE * whole;
}

class Cutter {
  words = new Int32Array(STRIDE * 256);
  /** For every piece that has been: the squared length of its side to halve, or 0. */
  readonly scores: number[] = [];
  count = 0;
  /** For each edge, the last slot that came to it, or -1. */
  private readonly lasts: number[];
  /** The inner edges that may no longer be Delaunay. */
  private readonly suspects: number[] = [];

  constructor(
    owners: Uint32Array,
    private readonly demands: Float64Array,
    private readonly leastSpan: number,
  ) {
    this.lasts = new Array(owners.length).fill(-1);
    for (let patch = 0; 3 * patch < demands.length; patch++) {
      const [first, second, third] = [3, 4, 5].map((k) => {
        const link = owners[SITES_PER_PATCH * patch + k];
        return link & LINK.collapsed
          ? this.newEdge() | COLLAPSED
          : (siteOf(link) << FLAG_BITS) | (link & LINK.reversed);
      });
      this.add(patch, WHOLE_CORNERS[0], WHOLE_CORNERS[1], WHOLE_CORNERS[2], first, second, third);
    }
  }

  /** Squared. */
  length(patch: number, from: number, to: number): number {
    const x = (xOf(to) - xOf(from)) / WHOLE_WEIGHT;
    const y = (yOf(to) - yOf(from)) / WHOLE_WEIGHT;
    const { demands } = this;
    return (x + y) * (demands[3 * patch + 1] * y + demands[3 * patch + 2] * x) - demands[3 * patch] * x * y;
  }

  lengths(piece: number): number[] {
    const { words } = this;
    const patch = words[piece + PATCH];
    return [
      this.length(patch, words[piece + 1], words[piece + 2]),
      this.length(patch, words[piece + 2], words[piece]),
      this.length(patch, words[piece], words[piece + 1]),
    ];
  }

  piecesOn(edge: number): number {
    let count = 0;
    for (let slot = this.lasts[edge]; slot >= 0; slot = this.words[slot + EARLIER]) count++;
    return count;
  }

  /** Halves an edge in every piece that lies on it. */
  halve(edge: number): void {
    const halves = [this.newEdge(), this.newEdge()];
    while (this.lasts[edge] >= 0) {
      const { 0: a, 1: b, 2: c, 3: base, 4: ca, 5: ab, 6: patch } = this.seenFrom(this.lasts[edge]);
      this.remove(this.lasts[edge]);
      const middle = (b + c) / 2;
      const median = this.newEdge() | INNER;
      const flags = base & (REVERSED | INNER);
      this.add(patch, a, b, middle, halves[base & REVERSED] | flags, median, ab);
      this.add(patch, a, middle, c, halves[~base & REVERSED] | flags, ca, median | REVERSED);
    }
    for (let suspect; (suspect = this.suspects.pop());)
      if (this.piecesOn(suspect) === 2) this.flipIfBetter(suspect);
  }

  private flipIfBetter(edge: number): void {
    const second = this.lasts[edge];
    const first = this.words[second + EARLIER];
    const { 0: a, 1: b, 2: c, 4: ca, 5: ab, 6: patch } = this.seenFrom(first);
    const { 0: d, 4: bd, 5: dc } = this.seenFrom(second);
    const base = this.length(patch, b, c);
    const own = areaOf(a, b, c);
    const other = areaOf(d, c, b);
    // Of the angles opposite the edge, but for a common factor.
    const cotangents =
      (this.length(patch, a, b) + this.length(patch, a, c) - base) / (base * own) +
      (this.length(patch, d, b) + this.length(patch, d, c) - base) / (base * other);
    // The margin keeps a rectangle's diagonal from flipping for ever.
    const isBetter = cotangents < -1e-6 / Math.min(own, other);
    if (!(base > 1e-9 && isBetter && areaOf(a, b, d) > 0 && areaOf(a, d, c) > 0)) return;
    this.remove(first);
    this.remove(second);
    const diagonal = this.newEdge() | INNER;
    this.add(patch, a, b, d, bd, diagonal, ab);
    this.add(patch, a, d, c, dc, ca, diagonal | REVERSED);
  }

  private newEdge(): number {
    return (this.lasts.push(-1) - 1) << FLAG_BITS;
  }

  /** A piece's corners and sides from this slot on, and its patch. */
  private seenFrom(a: number): number[] {
    const { words } = this;
    const b = next(a);
    const c = next(b);
    return [
      words[a],
      words[b],
      words[c],
      words[a + SIDE],
      words[b + SIDE],
      words[c + SIDE],
      words[a - (a % STRIDE) + PATCH],
    ];
  }

  private add(patch: number, ...cornersAndSides: number[]): void {
    const piece = STRIDE * this.scores.length;
    if (piece === this.words.length) {
      const old = this.words;
      (this.words = new Int32Array(2 * piece)).set(old);
    }
    const { words, lasts } = this;
    for (let k = 0; k < 3; k++) {
      const side = (words[piece + k + SIDE] = cornersAndSides[k + SIDE]);
      words[piece + k] = cornersAndSides[k];
      words[piece + k + EARLIER] = lasts[side >> FLAG_BITS];
      lasts[side >> FLAG_BITS] = piece + k;
      if (side & INNER) this.suspects.push(side >> FLAG_BITS);
    }
    words[piece + PATCH] = patch;
    this.scores.push(this.chooseSide(piece));
    this.count++;
  }

  /** Notes the edge to halve, and returns its score. That is 0 if the piece needs no cut. */
  private chooseSide(piece: number): number {
    const { words } = this;
    const lengths = this.lengths(piece);
    const longest = Math.max(lengths[0], lengths[1], lengths[2]);
    const isThin = longest > THIN * areaBySides(lengths[0], lengths[1], lengths[2]);
    if (longest <= (isThin ? 1 : LONGEST ** 2)) return 0;
    let best = piece;
    let most = 0;
    for (let slot = piece; slot < piece + 3; slot++) {
      const score = lengths[slot - piece] * (words[slot + SIDE] & INNER ? 1 : BORDER_BIAS ** 2);
      if (!(score > most) || words[slot + SIDE] & COLLAPSED) continue;
      best = slot;
      most = score;
    }
    words[piece + BEST] = words[best + SIDE] >> FLAG_BITS;
    const x = xOf(words[next(next(best))]) - xOf(words[next(best)]);
    const y = yOf(words[next(next(best))]) - yOf(words[next(best)]);
    return (x | y) & 1 || spanOf(x, y) <= this.leastSpan ? 0 : most;
  }

  /** Removes the piece that has this slot. */
  private remove(any: number): void {
    const { words, lasts } = this;
    const piece = any - (any % STRIDE);
    for (let slot = piece; slot < piece + 3; slot++) {
      const edge = words[slot + SIDE] >> FLAG_BITS;
      let later = lasts[edge];
      while (later !== slot && words[later + EARLIER] !== slot) later = words[later + EARLIER];
      if (later === slot) lasts[edge] = words[slot + EARLIER];
      else words[later + EARLIER] = words[slot + EARLIER];
    }
    words[piece + PATCH] = -1;
    this.scores[piece / STRIDE] = 0;
    this.count--;
  }
}

/**
 * The pieces in the order of their patches, each from the corner opposite its longest edge, or nothing where cutting would
 * save little. At most `room` are added, and no edge is halved that spans `leastSpan` of weight or less.
 */
export function cutThinPatches(
  owners: Uint32Array,
  demands: Float64Array,
  room: number,
  leastSpan: number,
): Uint32Array<ArrayBuffer> | undefined {
  if (room < 1 || !isWorthCutting(demands)) return undefined;
  const cutter = new Cutter(owners, demands, leastSpan);
  const [{ scores }, most] = [cutter, cutter.count + room];
  const longest = Math.min(
    demands.reduce((a, b) => Math.max(a, b)),
    2 ** 100,
  );
  for (let least = 2 ** Math.ceil(Math.log2(longest)); least >= 1 && cutter.count < most; least /= 2) {
    // The loop reaches the pieces that it adds.
    for (let number = 0; number < scores.length; number++) {
      if (scores[number] <= least) continue;
      const edge = cutter.words[STRIDE * number + BEST];
      if (cutter.count + cutter.piecesOn(edge) <= most) cutter.halve(edge);
    }
  }

  const { words } = cutter;
  const kept: number[] = [];
  for (let piece = 0; piece < STRIDE * scores.length; piece += STRIDE)
    if (words[piece + PATCH] >= 0) kept.push(piece);
  const pieces = new Uint32Array(4 * kept.length);
  kept
    .sort((a, b) => words[a + PATCH] - words[b + PATCH])
    .forEach((piece, index) => {
      const lengths = cutter.lengths(piece);
      const apex = lengths.indexOf(Math.max(...lengths));
      for (let k = 0; k < 3; k++) pieces[4 * index + k] = words[piece + ((apex + k) % 3)];
      pieces[4 * index + 3] = words[piece + PATCH];
    });
  return pieces;
}
