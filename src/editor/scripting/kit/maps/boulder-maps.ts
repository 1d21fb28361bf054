import type { Rgb } from '../../../state/example.ts';
import type { Vec3 } from '../../../../io/project/document.ts';
import { ATLAS_COLUMNS, ATLAS_ROWS, atlasDirection } from '../shapes/cube-atlas.ts';
import { mix, saturate, smoothMin, smoothstep } from './math.ts';
import { createRandom, solidNoise, tilingNoise } from './noise.ts';
import { paintMaps, type SurfaceMaps } from './paint.ts';

const FACETS = 26;
const GRANITE: Rgb = [0.3, 0.285, 0.27];
const RUST: Rgb = [0.3, 0.19, 0.11];
const LICHEN: Rgb = [0.4, 0.42, 0.24];
const CRACK: Rgb = [0.04, 0.035, 0.03];
const EARTH: Rgb = [0.3, 0.25, 0.2];
const TURF: Rgb = [0.42, 0.45, 0.3];
const PEBBLE: Rgb = [0.62, 0.6, 0.62];

/** A ball from which flat faces have been struck, in the atlas of `createBall`. It suits a Height of 0.6. */
export function boulderMaps(faceSize: number): Promise<SurfaceMaps> {
  const random = createRandom(11);
  const facets = Array.from({ length: FACETS }, (_, index) => {
    const y = 1 - (2 * index + 1) / FACETS;
    const [angle, ring] = [2.4 * index + random(), Math.sqrt(1 - y * y)];
    const normal: Vec3 = [Math.cos(angle) * ring, y, Math.sin(angle) * ring];
    return { normal, distance: mix(0.76, 1.08, random()) };
  });
  return paintMaps(faceSize * ATLAS_COLUMNS, faceSize * ATLAS_ROWS, (u, v, texel) => {
    const [x, y, z] = atlasDirection(u, v);
    const [broad, lumps] = [solidNoise(x, y, z, 2.6), solidNoise(x, y, z, 8)];
    const [chips, grain] = [solidNoise(x, y, z, 23), solidNoise(x, y, z, 70)];
    let radius = 1.25;
    for (const { normal, distance } of facets) {
      const facing = normal[0] * x + normal[1] * y + normal[2] * z;
      if (facing > 0.5) radius = smoothMin(radius, distance / facing, 0.04);
    }
    const bedding = solidNoise(3 * y + x + 0.25 * broad + 0.06 * lumps, 0.3 * z, 0.3 * x, 2);
    const crack = smoothstep(0.06, 0, Math.abs(bedding + 0.03 * chips)) * smoothstep(-0.5, 0.2, broad);
    radius += 0.02 * smoothstep(-0.1, 0.1, bedding) - 0.025 * crack;
    radius += 0.03 * broad + 0.018 * lumps + 0.008 * chips + 0.002 * grain;
    texel.height = 0.5 + (radius - 1) / 0.6;

    texel.coat(GRANITE);
    texel.coat(RUST, saturate(0.2 + 0.5 * bedding + 0.3 * lumps));
    texel.coat(LICHEN, 0.8 * smoothstep(0.35, 0.55, 0.5 * lumps - 0.5 * broad + 0.35 * chips + 0.15 * grain));
    texel.brighten(0.6 + 0.8 * texel.height + 0.15 * chips + 0.25 * grain);
    texel.coat(CRACK, 0.7 * crack);
    texel.roughness = 0.85;
    texel.occlusion = 1 - 0.6 * crack;
  });
}

/** Repeating tussocks and pebbles, pale enough for vertex colours to tint. */
export function turfMaps(size: number): Promise<SurfaceMaps> {
  return paintMaps(size, size, (u, v, texel) => {
    const [mounds, tussocks] = [tilingNoise(u, v, 5), tilingNoise(u, v, 19)];
    const [stones, grain] = [tilingNoise(u, v, 61, 2), tilingNoise(u, v, 170)];
    const grass = smoothstep(-0.5, 0.1, 0.5 * mounds + 0.6 * tussocks + 0.25 * grain);
    const pebble = smoothstep(0.3, 0.55, stones) * (1 - grass);
    texel.height = 0.42 + 0.16 * mounds + 0.05 * tussocks + (0.05 + 0.012 * grain) * grass + 0.05 * pebble;
    texel.coat(EARTH);
    texel.coat(TURF, grass);
    texel.coat(PEBBLE, pebble);
    texel.brighten(1 + 0.35 * grain + 0.15 * tussocks + 0.15 * stones);
    texel.roughness = 0.95;
    texel.occlusion = mix(0.7, 1, grass);
  });
}
