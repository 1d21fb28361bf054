/** Terrains for the benchmark and the tests. */
import type { HeightMap } from '../../core/types.ts';
import { seededRandom } from '../shapes.ts';

type Heights = (u: number, v: number) => number;

/** Smooth noise in octaves, each half the size and height of the one before, from about 0 to 1. It tiles. */
export function fractal(cells: number, octaves: number, seed = 1): Heights {
  const random = seededRandom(seed);
  const layers = Array.from({ length: octaves }, (_, octave): Heights => {
    const side = cells << octave;
    const values = new Float32Array(side * side).map(random);
    const at = (column: number, row: number): number => values[(row % side) * side + (column % side)];
    const ease = (t: number): number => t * t * (3 - 2 * t);
    return (u, v) => {
      const [column, row] = [Math.floor(u * side), Math.floor(v * side)];
      const [s, t] = [ease(u * side - column), ease(v * side - row)];
      const along = (line: number): number => at(column, line) * (1 - s) + at(column + 1, line) * s;
      return (along(row) * (1 - t) + along(row + 1) * t) / 2 ** (octave + 1);
    };
  });
  return (u, v) => layers.reduce((sum, layer) => sum + layer(u, v), 0);
}

/** Martini takes only a power of two and one. */
export const SIDE = 257;

/** Stretched from 0 to 1, so that errors are shares of the relief. */
function reliefOf(at: (column: number, row: number) => number): HeightMap {
  const data = new Float32Array(SIDE * SIDE).map((_, i) => at(i % SIDE, Math.floor(i / SIDE)));
  const [low, high] = [Math.min, Math.max].map((pick) => data.reduce((a, b) => pick(a, b)));
  return { width: SIDE, height: SIDE, data: data.map((height) => (height - low) / (high - low)) };
}

export function middleOf({ width, height, data }: HeightMap): HeightMap {
  if (Math.min(width, height) < SIDE) throw new Error(`A terrain must be at least ${SIDE} texels a side.`);
  return reliefOf((x, y) => data[(y + ((height - SIDE) >> 1)) * width + x + ((width - SIDE) >> 1)]);
}

export function generatedTerrains(): [string, HeightMap][] {
  const [hills, folds, shore] = [fractal(4, 6), fractal(3, 5, 2), fractal(2, 7, 3)];
  const shapes: [string, Heights][] = [
    ['Hills', hills],
    ['Ridges', (u, v) => -Math.abs(folds(u, v) - 0.5)],
    ['Islands', (u, v) => Math.max(shore(u, v), 0.5)],
  ];
  return shapes.map(([name, at]) => [name, reliefOf((x, y) => at(x / SIDE, y / SIDE))]);
}
