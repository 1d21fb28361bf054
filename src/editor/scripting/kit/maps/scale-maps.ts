import type { Rgb } from '../../../state/example.ts';
import { mix, smoothstep } from './math.ts';
import { createRandom, tilingNoise } from './noise.ts';
import { paintMaps, type Texel, type SurfaceMaps } from './paint.ts';

/** Scales across the tile. Rows are half a scale apart, and every second one is shifted. */
const ACROSS = 8;
const ROWS = 2 * ACROSS;
const RADIUS = 0.6;
const JADE: Rgb = [0.012, 0.24, 0.17];
const LAPIS: Rgb = [0.008, 0.1, 0.24];
const GOLD: Rgb = [0.9, 0.58, 0.2];

const hues = Array.from({ length: ACROSS * ROWS }, createRandom(3));

/** Lengths are in scale widths. */
function paintScales(u: number, v: number, texel: Texel): void {
  const x = u * ACROSS;
  const y = v * ACROSS;
  const mottle = tilingNoise(u, v, 48);
  texel.height = 0;
  texel.occlusion = 1;

  // From the lowest row that can reach this point to the one that lies on top.
  const firstRow = Math.floor(2 * y) + 2;
  for (let row = firstRow; row > firstRow - 4; row--) {
    const shift = (row & 1) / 2;
    const column = Math.round(x - shift);
    const side = x - shift - column;
    const along = y - row / 2;
    // Measuring from beside the centre line draws the tip to a point.
    const wide = Math.abs(side) + 0.12;
    const inset = RADIUS + 0.04 - Math.sqrt(wide * wide + 0.8 * along * along);
    texel.occlusion *= along > 0 && inset < 0 ? mix(0.4, 1, smoothstep(0, -0.2, inset)) : 1;
    if (inset <= 0) continue;

    const cover = smoothstep(0, 0.1, inset);
    const keel = 0.1 * smoothstep(0.2, 0, Math.abs(side));
    const rim = smoothstep(0.125, 0.1, inset);
    texel.height = mix(texel.height, 0.3 + 0.85 * along - 0.5 * side * side + keel + 0.006 * mottle, cover);
    texel.occlusion = mix(texel.occlusion, 1, cover);

    const hue = hues[((row + ROWS) % ROWS) * ACROSS + (column % ACROSS)];
    texel.coat(LAPIS);
    texel.coat(JADE, smoothstep(-0.5, 1, hue + along - 0.3 + 0.15 * mottle));
    texel.coat(GOLD, rim);
    texel.metalness = 0.85 * rim;
    texel.roughness = mix(0.3, 0.42, rim) + 0.05 * mottle;
  }
  texel.brighten(mix(0.3, 1, texel.occlusion));
}

/** A repeating square of enamelled scales with gilded rims, their tips towards +v. */
export const scaleMaps = (size: number): Promise<SurfaceMaps> => paintMaps(size, size, paintScales);
