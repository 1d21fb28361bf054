/**
 * A net that is no B-spline patch is subdivided again and again. Each time, all quarters but the one at the irregular
 * point become patches (Stam 1998; Niessner et al. 2012). Their weights depend on the net's shape alone, so all nets of
 * one shape share a tree.
 */
import { refuse } from '../checks.ts';
import { SHARP } from './cage.ts';
import { cageOf, edgeAt, faceAt, gridOf, keyOf, netOf, netSize, type Shape } from './net.ts';
import { Refined, type Stencil } from './refined.ts';
import { WORD, type Words } from './words.ts';

/** At the last level, a flat cap covers an 8,192nd of an edge. With very many shapes, trees end sooner. */
const [MOST_LEVELS, LEAST_LEVELS] = [12, 3];
const [WANTED_BYTES, MOST_BYTES] = [32e6, 100e6];
/** By this level, every sharpness has run out, and the net shows the tangent plane. */
const SETTLED_LEVEL = 14;

/** The weights of the first net's points in one point. */
type Row = Float64Array;

interface Quarter {
  shape: Shape;
  stencils: Stencil[];
}

function blend({ points, weights }: Stencil, rows: Row[]): Row {
  const sum = new Float64Array(rows[0].length);
  for (let i = 0; i < points.length; i++) {
    const [row, weight] = [rows[points[i]], weights[i]];
    for (let k = 0; k < sum.length; k++) sum[k] += weight * row[k];
  }
  return sum;
}

const mix = (rows: Row[], weights: number[]): Row => blend({ points: rows.map((_, k) => k), weights }, rows);

/** To about the length of an edge. Its own length says only how deep it was found. */
function rescaled(tangent: Row): Row {
  return mix([tangent], [1 / tangent.reduce((sum, weight) => sum + Math.abs(weight), 1e-30)]);
}

/** The limit of a net's corner, and its tangents along S and T. */
function limitOf(shape: Shape, rows: Row[]): Row[] {
  const { sharpness, isPinned } = shape;
  const valence = sharpness.length;
  const sharp = sharpness.flatMap((value, k) => (value >= SHARP ? 1 + 2 * k : []));
  if (!isPinned && sharp.length < 2) {
    const ring = rows.slice(0, 1 + 2 * valence);
    const weights = ring.map((_, k) => (k === 0 ? valence ** 2 : k % 2 ? 4 : 1) / (valence * (valence + 5)));
    const edges = sharpness.map((_, steps) => rows[edgeAt(shape, steps)]);
    const along = (own: number): number[] =>
      edges.map((_, k) => Math.cos((2 * Math.PI * (k - own)) / valence));
    return [mix(ring, weights), ...[0, 1].map((own) => rescaled(mix(edges, along(own))))];
  }
  const isCrease = !isPinned && sharp.length === 2;
  const point = isCrease ? blend({ points: [0, ...sharp], weights: [4 / 6, 1 / 6, 1 / 6] }, rows) : rows[0];
  // The two edges may be in line, so the diagonals give the plane.
  const across = rescaled(mix([rows[edgeAt(shape, 0)], rows[edgeAt(shape, 1)]], [1, -1]));
  const inward = rescaled(mix([rows[faceAt(shape, 0)], point], [1, -1]));
  return [point, mix([inward, across], [1, 1]), mix([inward, across], [1, -1])];
}

export class Trees {
  private readonly quarters = new Map<number | string, Quarter[]>();
  private readonly levels: number;

  /** `shapes` are those that will be written. */
  constructor(
    private readonly words: Words,
    shapes: Shape[],
  ) {
    const perLevel = shapes.reduce(
      (sum, shape) => sum + (shape.faceSize === 4 ? 3 : 6) * 64 * netSize(shape),
      0,
    );
    this.levels = Math.min(Math.max(Math.floor(WANTED_BYTES / perLevel), LEAST_LEVELS), MOST_LEVELS);
    if (this.levels * perLevel > MOST_BYTES) {
      const problem = `has ${shapes.length} kinds of irregular corner, whose weights would take over ${MOST_BYTES / 1e6} MB`;
      refuse(
        'mesh',
        problem,
        'Use fewer different sharpnesses, or divide the points and faces with most edges',
      );
    }
  }

  /** Returns its root. */
  write(shape: Shape): number {
    const size = netSize(shape);
    const rows = Array.from({ length: size }, (_, point) => new Float64Array(size).fill(1, point, point + 1));
    return this.writeNode(shape, rows, 0);
  }

  private writeNode(shape: Shape, rows: Row[], level: number): number {
    const grid = gridOf(shape);
    if (grid)
      return this.writeLeaf(
        grid.order.map((place) => rows[place]),
        [...grid.sharpness, 1],
      );
    if (level === this.levels) return this.writeCap(shape, rows);
    return this.words.add(
      this.quartersOf(shape).map(({ shape, stencils }) =>
        this.writeNode(
          shape,
          stencils.map((stencil) => blend(stencil, rows)),
          level + 1,
        ),
      ),
    );
  }

  private writeCap(shape: Shape, rows: Row[]): number {
    for (let level = this.levels; level < SETTLED_LEVEL; level++) {
      const [corner] = this.quartersOf(shape);
      [shape, rows] = [corner.shape, corner.stencils.map((stencil) => blend(stencil, rows))];
    }
    const plane = limitOf(shape, rows);
    const points = Array.from({ length: 16 }, (_, k) => mix(plane, [1, (k % 4) - 1, (k >> 2) - 1]));
    return this.writeLeaf(points, [0, 0, 2 ** -this.levels]);
  }

  private writeLeaf(points: Row[], head: number[]): number {
    const leaf = this.words.add(head);
    const first = WORD * this.words.reserve(2 * points[0].length);
    const { values } = this.words;
    const alongS = points.map((row, k) => (k % 4 === 1 ? row : mix([row, points[k - (k % 4) + 1]], [1, -1])));
    const alongBoth = alongS.map((row, k) => (k >> 2 === 1 ? row : mix([row, alongS[4 + (k % 4)]], [1, -1])));
    alongBoth.forEach((row, place) => {
      for (let point = 0; point < row.length; point++) values[first + 16 * point + place] = row[point];
    });
    return leaf;
  }

  private quartersOf(shape: Shape): Quarter[] {
    const key = keyOf(shape);
    if (!this.quarters.has(key)) {
      const stencils: Stencil[] = [];
      const refined = new Refined(
        cageOf(shape),
        ({ points, weights }) => stencils.push({ points: [...points], weights: [...weights] }) - 1,
      );
      const nets = [0, 1, 2, 3].map((corner) => netOf(refined, corner));
      this.quarters.set(
        key,
        nets.map(({ shape, points }) => ({ shape, stencils: points.map((point) => stencils[point]) })),
      );
    }
    return this.quarters.get(key)!;
  }
}
