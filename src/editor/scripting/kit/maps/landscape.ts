import type { HeightMap } from '../../../../core/types.ts';
import type { Rgb } from '../../../state/example.ts';
import { smoothstep } from './math.ts';
import { solidNoise } from './noise.ts';
import { Texel, toSrgb } from './paint.ts';

const SAND: Rgb = [0.42, 0.34, 0.21];
const EARTH: Rgb = [0.24, 0.16, 0.08];
const MEADOW: Rgb = [0.1, 0.17, 0.03];
const FOREST: Rgb = [0.035, 0.085, 0.022];
const HEATH: Rgb = [0.14, 0.13, 0.05];
const ROCK: Rgb = [0.11, 0.1, 0.09];
const SNOW: Rgb = [0.78, 0.8, 0.84];
const SEA: Rgb = [0.012, 0.06, 0.11];

export interface Landscape {
  /** From one column to the next and from one row to the next, where a height of 1 is 1 long. */
  spacing: [number, number];
  /** What heights of 0 and of 1 look like: 0 is lowland, 0.5 the tree line and 1 deep snow. */
  zones?: [number, number];
  /** The height of the sea. Ground just above it is sand, and ground that lies level at it is water. */
  seaLevel?: number;
  /** The map's first column and row in a larger one, so that the patterns of neighbours join. */
  origin?: [number, number];
  /** For each texel, from 0 to 1, how far it is worn down to the earth. */
  trodden?: Float32Array;
}

/** RGBA. The normals lean towards +u in red and towards +v in green. */
export interface LandscapeMaps {
  color: Uint8Array<ArrayBuffer>;
  normals: Uint8Array<ArrayBuffer>;
}

function paintRow(map: HeightMap, land: Landscape, y: number, { color, normals }: LandscapeMaps): void {
  const { width, height, data } = map;
  const { spacing, zones = [0, 1], seaLevel = -Infinity, origin = [0, 0], trodden } = land;
  const [above, below] = [Math.max(y - 1, 0), Math.min(y + 1, height - 1)];
  const texel = new Texel();
  for (let x = 0; x < width; x++) {
    const left = Math.max(x - 1, 0);
    const right = Math.min(x + 1, width - 1);
    const here = data[y * width + x];
    const west = data[y * width + left];
    const east = data[y * width + right];
    const north = data[above * width + x];
    const south = data[below * width + x];
    const slopeU = (east - west) / (spacing[0] * (right - left || 1));
    const slopeV = (south - north) / (spacing[1] * (below - above || 1));
    const slope = Math.sqrt(slopeU * slopeU + slopeV * slopeV);
    const hollow = (west + east + north + south - 4 * here) / (spacing[0] + spacing[1]);
    const patches = solidNoise(origin[0] + x, 0, origin[1] + y, 0.035);
    const grain = solidNoise(origin[0] + x, 0, origin[1] + y, 0.45);
    const zone = zones[0] + (zones[1] - zones[0]) * here + 0.035 * patches + 0.012 * grain;

    texel.coat(MEADOW);
    texel.coat(FOREST, smoothstep(0, 0.6, slope + 0.35 * patches + 0.1 * grain));
    texel.coat(HEATH, smoothstep(0.28, 0.48, zone));
    texel.coat(SAND, smoothstep(0.025, 0.008, here - seaLevel + 0.006 * patches));
    texel.coat(ROCK, smoothstep(0.85, 1.15, slope + 0.95 * zone - 0.4 * hollow + 0.08 * grain));
    if (trodden) texel.coat(EARTH, smoothstep(0.3, 0.7, trodden[y * width + x] + 0.25 * grain));
    texel.brighten(1 + 0.14 * grain);
    texel.coat(SNOW, smoothstep(0.56, 0.62, zone + 0.1 * hollow - 0.09 * slope));
    if (slope === 0 && Math.abs(here - seaLevel) < 1e-6) texel.coat(SEA);

    const at = 4 * (y * width + x);
    color[at] = toSrgb(texel.red);
    color[at + 1] = toSrgb(texel.green);
    color[at + 2] = toSrgb(texel.blue);
    const toByte = 127.5 / Math.sqrt(slope * slope + 1);
    // Storing truncates, so 128 in place of 127.5 rounds.
    normals[at] = 128 - slopeU * toByte;
    normals[at + 1] = 128 - slopeV * toByte;
    normals[at + 2] = 128 + toByte;
    color[at + 3] = normals[at + 3] = 255;
  }
}

/** Colours the ground by its height and its slope. It yields after each row, so that the work can be spread over frames. */
export function* paintLandscape(map: HeightMap, land: Landscape): Generator<void, LandscapeMaps> {
  const bytes = 4 * map.width * map.height;
  const maps = { color: new Uint8Array(bytes), normals: new Uint8Array(bytes) };
  for (let y = 0; y < map.height; y++) yield paintRow(map, land, y, maps);
  return maps;
}
