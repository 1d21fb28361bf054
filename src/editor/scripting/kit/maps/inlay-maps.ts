import type { Rgb } from '../../../state/example.ts';
import { mix, smoothstep } from './math.ts';
import { tilingNoise } from './noise.ts';
import { paintMaps, type Texel, type SurfaceMaps } from './paint.ts';

export const TILE_SIDE = 0.9;
const TILE_HEIGHT = (TILE_SIDE * Math.sqrt(3)) / 2;
const [LEFT, BOTTOM] = [(1 - TILE_SIDE) / 2, (1 - TILE_HEIGHT) / 2];
/** The UVs of one triangular tile's corners. */
export const tileCorners = [
  [LEFT, BOTTOM],
  [LEFT + TILE_SIDE, BOTTOM],
  [0.5, BOTTOM + TILE_HEIGHT],
];

const GOLD: Rgb = [0.95, 0.62, 0.22];
const ENAMELS: Rgb[] = [
  [0.01, 0.05, 0.25],
  [0.01, 0.24, 0.3],
  [0.55, 0.03, 0.02],
];

const fromNearestWhole = (value: number): number => Math.abs(value - Math.round(value));

function paintInlay(u: number, v: number, texel: Texel): void {
  const up = (v - BOTTOM) / TILE_HEIGHT;
  const along = (u - LEFT) / TILE_SIDE - up / 2;
  // 0 on the tile's edges and 1 at its centre. It goes on beyond them, as parallax needs.
  const inset = 3 * Math.min(...[up, along, up + along].map(fromNearestWhole));
  const bands = Math.min(inset * 3.3, 3);
  const fromRib = fromNearestWhole(bands);
  const gilding = smoothstep(0.2, 0.17, fromRib);
  const mottle = tilingNoise(u, v, 40);

  texel.height = 0.15 + 0.15 * bands + 0.4 * smoothstep(0.3, 0.04, fromRib) + 0.004 * mottle;
  texel.coat(ENAMELS[Math.min(Math.floor(bands), 2)]);
  texel.brighten(1 + 0.2 * mottle);
  texel.coat(GOLD, gilding);
  texel.occlusion = mix(mix(0.6, 1, smoothstep(0.2, 0.45, fromRib)), 1, gilding);
  texel.metalness = 0.8 * gilding;
  texel.roughness = mix(0.28, 0.42, gilding) + 0.04 * mottle;
}

/** Nested triangles of enamel between gilded ribs. Any edge of the tile matches any other. */
export const inlayMaps = (size: number): Promise<SurfaceMaps> => paintMaps(size, size, paintInlay);
