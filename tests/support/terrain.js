import { countCracks } from '../../src/bench/checks.ts';
import { fractal } from '../../src/bench/terrain/maps.ts';
import { heightsAt, pixelsPerUnit } from '../../src/bench/terrain/probes.ts';
import { mapOf } from './meshes.js';

export { largestJump } from '../../src/bench/terrain/dolly.ts';
export { probeGrid } from '../../src/bench/terrain/probes.ts';
export { fractal, heightsAt };

export const fractalMap = (size, cells, octaves) => mapOf(size, size, fractal(cells, octaves));

/** The error in pixels that 99.9% of the probes stay within. It is measured vertically, which is never less than the distance. */
export function measuredError(result, grid, trueHeight, view, eye) {
  const errors = heightsAt(result, grid).map((height, i) => {
    const [x, z] = grid.at(i);
    const y = trueHeight(x, z);
    return Math.abs(height - y) * pixelsPerUnit(view, eye, [x, y, z]);
  });
  return errors.sort()[Math.floor(0.999 * errors.length)];
}

/** The height that a clamped map gives a square ground of this size. */
export const heightFrom =
  ({ map: { width, height, data }, scale }, size) =>
  (x, z) => {
    const [u, v] = [(x / size + 0.5) * width - 0.5, (z / size + 0.5) * height - 0.5];
    const [column, row] = [Math.floor(u), Math.floor(v)];
    const clamp = (texel, count) => Math.min(Math.max(texel, 0), count - 1);
    const at = (across, line) => data[clamp(line, height) * width + clamp(across, width)];
    const along = (line) => at(column, line) * (column + 1 - u) + at(column + 1, line) * (u - column);
    return scale * (along(row) * (row + 1 - v) + along(row + 1) * (v - row));
  };

export const cracksIn = (result, size) => countCracks(result, size / 2);
