/** Writes, for each face, the nets that its surface is evaluated from: see words.ts. */
import type { Cage } from './cage.ts';
import { gridOf, keyOf, netOf, type Grid, type Shape } from './net.ts';
import { Refined, type Stencil } from './refined.ts';
import type { Subdivision } from './scheme.ts';
import { Trees } from './trees.ts';
import { checkWordCount, POLYNOMIAL_WORDS, WHOLE, WORD, Words } from './words.ts';

/** For each corner of a quad, the places in its grid of its point, and of the three beyond it in the face opposite. */
const GRID_CORNERS = [
  [5, 4, 0, 1],
  [6, 2, 3, 7],
  [10, 11, 15, 14],
  [9, 13, 12, 8],
];

/** In a larger cage, polynomials would take much memory, and a face has too few vertices to gain from one. */
const MOST_POLYNOMIAL_PATCHES = 2 ** 17;

interface Kind {
  shape: Shape;
  grid?: Grid;
  /** Those that wait for its tree. */
  records: number[];
}

/** It is 4 for the points between four quads, with no sharp edge. */
function plainValences(cage: Cage): Uint8Array {
  const counts = new Uint8Array(cage.pointCount);
  for (let corner = 0; corner < cage.points.length; corner++) {
    const point = cage.points[corner];
    const isPlain = cage.sizeOf(cage.faces[corner]) === 4 && !cage.sharpness[corner] && !cage.pinned[point];
    counts[point] = isPlain ? Math.min(counts[point] + 1, 5) : 5;
  }
  return counts;
}

export class Records {
  readonly words = new Words();
  private readonly stencils = new Words();
  private readonly stencilStarts = [0];
  private readonly kinds = new Map<number | string, Kind>();
  private readonly polynomialPatches: number;

  /** Refined points are numbered from `controlCount` on. */
  constructor(
    patchCount: number,
    private readonly controlCount: number,
  ) {
    this.words.reserve(patchCount);
    this.polynomialPatches = patchCount <= MOST_POLYNOMIAL_PATCHES ? patchCount : 0;
  }

  /** For a cage whose points are these controls: writes a face's records, one for each corner or `WHOLE`. */
  writerFor(cage: Cage, controls: ArrayLike<number>): (face: number) => number[] {
    const refined = new Refined(cage, (stencil) => this.addStencil(stencil, controls));
    const valences = plainValences(cage);
    const grid = new Array<number>(16).fill(0);
    return (face) => {
      const start = cage.starts[face];
      const end = cage.starts[face + 1];
      let isWhole = true;
      for (let corner = start; corner < end; corner++) isWhole &&= valences[cage.points[corner]] === 4;
      if (!isWhole) {
        const records: number[] = [];
        for (let corner = start; corner < end; corner++) records.push(this.addNet(refined, corner));
        return records;
      }
      for (let k = 0; k < 4; k++) {
        let corner = cage.turn(cage.turn(start + k));
        for (let step = 0; step < 4; step++, corner = cage.next(corner))
          grid[GRID_CORNERS[k][step]] = controls[cage.points[corner]];
      }
      const record = this.addRecord(grid);
      if (this.polynomialPatches > 0) this.words.reserve(POLYNOMIAL_WORDS);
      return [record, WHOLE, WHOLE, WHOLE];
    };
  }

  /** Adds the trees and the stencils. */
  finish(): Pick<Subdivision, 'words' | 'firstStencil' | 'polynomialPatches'> & { refinedCount: number } {
    const { words, stencils, stencilStarts, polynomialPatches } = this;
    const irregular = [...this.kinds.values()].filter(({ grid }) => !grid);
    const trees = new Trees(
      words,
      irregular.map(({ shape }) => shape),
    );
    for (const { shape, records } of irregular) {
      const root = trees.write(shape);
      for (const record of records) words.values[WORD * record + 1] = root;
    }
    const refinedCount = stencilStarts.length - 1;
    const firstStencil = words.count;
    const first = firstStencil + refinedCount;
    checkWordCount(first + stencils.count);
    const all = new Float32Array(WORD * (first + stencils.count));
    all.set(words.values.subarray(0, WORD * firstStencil));
    all.set(stencils.values.subarray(0, WORD * stencils.count), WORD * first);
    for (let point = 0; point < refinedCount; point++)
      for (let k = 0; k < 2; k++) all[WORD * (firstStencil + point) + k] = first + stencilStarts[point + k];
    return { words: all, firstStencil, polynomialPatches, refinedCount };
  }

  private addNet(refined: Refined, corner: number): number {
    const { points, shape } = netOf(refined, corner);
    const key = keyOf(shape);
    let kind = this.kinds.get(key);
    if (!kind) this.kinds.set(key, (kind = { shape, grid: gridOf(shape), records: [] }));
    const record = this.addRecord(points, kind.grid);
    if (!kind.grid) kind.records.push(record);
    return record;
  }

  private addRecord(controls: number[], grid?: Grid): number {
    const size = (grid?.order ?? controls).length;
    const record = this.words.reserve(1 + Math.ceil(size / WORD));
    const { values } = this.words;
    values[WORD * record] = size;
    for (let k = 0; grid && k < 2; k++) values[WORD * record + 2 + k] = grid.sharpness[k];
    for (let k = 0; k < size; k++) values[WORD * (record + 1) + k] = controls[grid ? grid.order[k] : k];
    return record;
  }

  private addStencil({ points, weights }: Stencil, controls: ArrayLike<number>): number {
    const { stencils } = this;
    const first = stencils.reserve(Math.ceil(points.length / 4));
    for (let k = 0; k < points.length; k++) {
      const at = WORD * (first + (k >> 2)) + (k & 3);
      stencils.values[at] = controls[points[k]];
      stencils.values[at + 4] = weights[k];
    }
    return this.controlCount + this.stencilStarts.push(stencils.count) - 2;
  }
}
