/**
 * What the surface is evaluated from. It lies behind the controls, in their buffer, since the passes have no binding to
 * spare. So a word is eight floats, as a control is, and whole numbers are floats too.
 *
 * - First, a word for each patch: the records of its face's quarters, for positions and then for UVs. A triangle that is
 *   part of a fan has two quarters. A face that is one B-spline patch has one record, and then `WHOLE`.
 * - A record is the size of its net, its tree or 0, and a grid's sharpnesses. The words after it list the net's controls.
 * - After a whole face's record, there may be room for its polynomial in S and T, which the GPU writes for each pose. Five words
 *   hold two powers of T: four vectors of X, Y, Z and U for each, by the power of S, and then a vector of V for each.
 * - A tree's branch has its quarters' nodes. A leaf has a grid's sharpnesses, a scale for S and T, and a 0. After it, each
 *   point of the net has two words: its weight in each of the grid's 16 points. Along S and then along T, all but the second
 *   of four weights are stored as offsets from the second, which spares a quarter of the products.
 * - From `firstStencil` on, a word says where each refined point's stencil starts and ends. A stencil's word has four
 *   controls and their weights.
 */
import { refuse } from '../checks.ts';

export const WORD = 8;
export const WHOLE = -1;
export const POLYNOMIAL_WORDS = 10;

/** Floats hold no larger whole numbers, so no word beyond these could be named. */
const MOST_WORDS = 2 ** 24;

export function checkWordCount(count: number): void {
  if (count <= MOST_WORDS) return;
  const problem = `is too large a cage: its surface would take over ${(4 * WORD * MOST_WORDS) / 2 ** 20} MiB`;
  refuse('mesh', problem, 'Use a coarser cage, or Phong or PN smoothing');
}

export class Words {
  values = new Float32Array(2 ** 10);
  count = 0;

  /** Returns the first of the words that it adds. */
  add(floats: ArrayLike<number>): number {
    const first = this.reserve(Math.ceil(floats.length / WORD));
    for (let k = 0; k < floats.length; k++) this.values[WORD * first + k] = floats[k];
    return first;
  }

  reserve(count: number): number {
    this.count += count;
    checkWordCount(this.count);
    if (WORD * this.count > this.values.length) {
      const { values } = this;
      this.values = new Float32Array(2 * WORD * this.count);
      this.values.set(values);
    }
    return this.count - count;
  }
}
