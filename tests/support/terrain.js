import { countCracks } from '../../src/bench/checks.ts';
import { Tessellator } from '../../src/core/index.ts';
import { runToFullSize } from '../../src/core/gpu/tessellate.ts';
import { lookAt, mapOf, seededRandom } from './meshes.js';

/** Smooth noise in octaves, each half the size and height of the one before, from about 0 to 1. It tiles. */
export function fractal(cells, octaves, seed = 1) {
  const random = seededRandom(seed);
  const layers = Array.from({ length: octaves }, (_, octave) => {
    const side = cells << octave;
    const values = new Float32Array(side * side).map(random);
    const at = (column, row) => values[(row % side) * side + (column % side)];
    const ease = (t) => t * t * (3 - 2 * t);
    return (u, v) => {
      const [column, row] = [Math.floor(u * side), Math.floor(v * side)];
      const [s, t] = [ease(u * side - column), ease(v * side - row)];
      const along = (line) => at(column, line) * (1 - s) + at(column + 1, line) * s;
      return (along(row) * (1 - t) + along(row + 1) * t) / 2 ** (octave + 1);
    };
  });
  return (u, v) => layers.reduce((sum, layer) => sum + layer(u, v), 0);
}

export const fractalMap = (size, cells, octaves) => mapOf(size, size, fractal(cells, octaves));

/** A square grid of probe points in XZ. They lie off every line of the pattern. */
export function probeGrid(side, size, [centerX, centerZ] = [0, 0]) {
  const step = size / side;
  const [x0, z0] = [centerX - size / 2 + 0.437 * step, centerZ - size / 2 + 0.583 * step];
  return { side, step, x0, z0, at: (i) => [x0 + (i % side) * step, z0 + Math.floor(i / side) * step] };
}

/** The height of a mesh above each probe, or NaN. */
export function heightsAt({ positions, indices }, { side, step, x0, z0 }) {
  const heights = new Float64Array(side * side).fill(NaN);
  const { min, max, ceil } = Math;
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    const ax = (positions[a] - x0) / step;
    const bx = (positions[b] - x0) / step;
    const cx = (positions[c] - x0) / step;
    const az = (positions[a + 2] - z0) / step;
    const bz = (positions[b + 2] - z0) / step;
    const cz = (positions[c + 2] - z0) / step;
    const area = (bx - ax) * (cz - az) - (cx - ax) * (bz - az);
    for (let z = max(ceil(min(az, bz, cz)), 0); z <= min(max(az, bz, cz), side - 1); z++) {
      for (let x = max(ceil(min(ax, bx, cx)), 0); x <= min(max(ax, bx, cx), side - 1); x++) {
        const s = ((x - ax) * (cz - az) - (cx - ax) * (z - az)) / area;
        const t = ((bx - ax) * (z - az) - (x - ax) * (bz - az)) / area;
        if (!(min(s, t, 1 - s - t) >= -1e-9)) continue;
        heights[z * side + x] = positions[a + 1] * (1 - s - t) + positions[b + 1] * s + positions[c + 1] * t;
      }
    }
  }
  return heights;
}

/** The pixels that a length of 1 takes at a point. */
export const pixelsPerUnit = ({ viewportHeight, projection }, eye, [x, y, z]) =>
  (viewportHeight * projection[5]) / 2 / Math.hypot(x - eye[0], y - eye[1], z - eye[2]);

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

/** Flies from 500 m to 67 m from a ground 200 m wide, and gives the most that a probe's height changes in a step. */
export async function largestJump(device, ground, settings, firstStep = 0) {
  const tessellator = await Tessellator.create(device, ground, settings);
  const grid = probeGrid(60, 190);
  const pieceCounts = new Set();
  let [pixels, before] = [0, undefined];
  for (let step = firstStep; step <= 200; step++) {
    const away = 500 * 0.99 ** step;
    const eye = [3, 15 + 0.4 * away, away];
    const view = lookAt(eye, [0, 0, 0], Math.PI / 2, 360);
    pieceCounts.add((await runToFullSize(device, tessellator, view)).patches.total);
    const heights = heightsAt(await tessellator.read(), grid);
    before?.forEach((y, i) => {
      const [x, z] = grid.at(i);
      pixels = Math.max(pixels, Math.abs(heights[i] - y) * pixelsPerUnit(view, eye, [x, y, z]));
    });
    before = heights;
  }
  tessellator.dispose();
  return { pixels, pieceCounts };
}
