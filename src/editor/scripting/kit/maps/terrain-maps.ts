import { TERRAIN_DEPTH, type Rgb } from '../../../state/example.ts';
import type { HeightMap } from '../../../../core/types.ts';
import { erode } from './erosion.ts';
import { mix, sampleHeight, smoothstep } from './math.ts';
import { createRandom, tilingNoise } from './noise.ts';
import { paintMaps, pause, type Texel, type SurfaceMaps } from './paint.ts';

const SEED = 4;
const LAKE_LEVEL = 0.075;
const DEEP_WATER: Rgb = [0.008, 0.05, 0.075];
const SHALLOWS: Rgb = [0.03, 0.17, 0.17];
const SHORE: Rgb = [0.3, 0.26, 0.18];
const MEADOW: Rgb = [0.13, 0.16, 0.035];
const FOREST: Rgb = [0.018, 0.048, 0.018];
const HEATH: Rgb = [0.19, 0.14, 0.06];
const ROCK: Rgb = [0.15, 0.13, 0.12];
const SNOW: Rgb = [0.8, 0.82, 0.86];

function tabulate(size: number, heightAt: (u: number, v: number) => number): HeightMap {
  const data = new Float32Array(size * size);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) data[y * size + x] = heightAt((x + 0.5) / size, (y + 0.5) / size);
  }
  return { width: size, height: size, data };
}

/** Ridged noise, raised round the middle of the map and sunk along a winding valley. */
function upliftAt(u: number, v: number): number {
  const bentU = u + 0.035 * tilingNoise(u, v, 4, SEED + 1);
  const bentV = v + 0.035 * tilingNoise(u, v, 4, SEED + 2);
  const ridge = (cells: number): number => 1 - Math.abs(tilingNoise(bentU, bentV, cells, SEED));
  const ridges = 0.55 * ridge(3) + 0.3 * ridge(7) + 0.15 * ridge(15);
  const massif = (0.5 - 0.5 * Math.cos(2 * Math.PI * bentU)) * (0.5 - 0.5 * Math.cos(2 * Math.PI * bentV));
  const valley = Math.abs(Math.sin(Math.PI * (bentV - 0.17 + 0.07 * Math.sin(2 * Math.PI * bentU))));
  return ridges * ridges * (0.45 + 0.65 * massif) * mix(0.06, 1, smoothstep(0.05, 0.8, valley));
}

/** Erodes a coarse map, then ever finer copies: the first cut the valleys, the last the gullies. */
async function raiseMountains(size: number): Promise<HeightMap> {
  const random = createRandom(SEED);
  let land = tabulate(128, upliftAt);
  for (let step = 0; step < 10; step++) erode(land, 0.05, random);
  while (land.width < size) {
    const coarse = land;
    const cells = coarse.width / 2;
    land = tabulate(2 * coarse.width, (u, v) => {
      const height = sampleHeight(coarse, u, v);
      return height + ((0.15 + height) * tilingNoise(u, v, cells, SEED)) / cells;
    });
    for (let step = 0; step < 1024 / land.width; step++) {
      await pause();
      erode(land, 0.06, random);
    }
  }
  const peak = land.data.reduce((highest, height) => Math.max(highest, height));
  return { ...land, data: land.data.map((height) => height / peak) };
}

function paintTerrain(land: HeightMap, u: number, v: number, texel: Texel): void {
  const height = sampleHeight(land, u, v);
  const reach = 1 / 400;
  const west = sampleHeight(land, u - reach, v);
  const east = sampleHeight(land, u + reach, v);
  const south = sampleHeight(land, u, v - reach);
  const north = sampleHeight(land, u, v + reach);
  const slope = (Math.sqrt((east - west) ** 2 + (north - south) ** 2) * TERRAIN_DEPTH) / (2 * reach);
  const hollow = (((west + east + south + north) / 4 - height) * TERRAIN_DEPTH) / reach;
  const patches = tilingNoise(u, v, 23);
  const grain = tilingNoise(u, v, 310);
  const altitude = height + 0.04 * patches + 0.015 * grain;

  const wooded =
    smoothstep(0.3, 0.22, altitude) * smoothstep(0.15, 0.35, slope + 0.3 * patches + 0.2 * grain);
  const snowy = smoothstep(0.48, 0.54, altitude + 0.35 * hollow - 0.13 * (slope - 0.8));
  texel.coat(MEADOW);
  texel.coat(HEATH, smoothstep(0.2, 0.4, altitude));
  texel.coat(FOREST, wooded);
  texel.coat(ROCK, smoothstep(1.1, 1.5, slope + 1.3 * altitude - hollow));
  texel.brighten(1 + 0.3 * grain);
  texel.coat(SNOW, snowy);
  texel.coat(SHORE, smoothstep(LAKE_LEVEL + 0.008, LAKE_LEVEL + 0.002, height));

  const water = smoothstep(LAKE_LEVEL + 0.001, LAKE_LEVEL - 0.001, height);
  texel.coat(SHALLOWS, water);
  texel.coat(DEEP_WATER, smoothstep(LAKE_LEVEL, LAKE_LEVEL - 0.035, height));
  texel.height = (Math.max(height, LAKE_LEVEL) - LAKE_LEVEL) / (1 - LAKE_LEVEL);
  texel.roughness = mix(mix(0.95, 0.65, snowy), 0.2, water);
  texel.occlusion = 1 - 0.5 * smoothstep(0, 0.4, hollow);
}

/** A repeating mountain range above a lake at height 0. `size` is a power of two, 128 or more. */
export async function terrainMaps(size: number): Promise<SurfaceMaps> {
  const land = await raiseMountains(size);
  return paintMaps(size, size, (u, v, texel) => paintTerrain(land, u, v, texel));
}
