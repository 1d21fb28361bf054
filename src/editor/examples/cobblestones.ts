import type { Example } from './example.ts';
import { cobblestoneMaps } from './maps/cobblestone-maps.ts';
import { createMaterial } from './material.ts';
import { createGround } from './shapes/ground.ts';

export const cobblestones: Example = {
  name: 'cobblestones',
  title: 'Cobblestones',
  description:
    'Seen from ankle height, real stones hide the ones behind them and throw long shadows. ' +
    'The normal map has the same slopes, but its street stays flat and its skyline smooth.',
  mode: 'edge',

  async build(scene, { quality }) {
    const high = quality === 'high';
    const tileSize = 2.4;
    const scale = 0.095;

    const maps = await cobblestoneMaps(1024);
    const street = createGround(
      'Street',
      { radius: 7.5, patchSize: 0.5, tileSize, curvature: 1 / 32 },
      scene,
    );
    street.material = createMaterial('Cobblestones', maps, scale / tileSize, scene);

    return {
      meshes: [street],
      displacement: { map: maps.heights, scale, midLevel: 0.6, wrap: 'repeat', normals: 'base' },
      defaults: {
        fixed: { factor: high ? 32 : 14 },
        distance: { factor: high ? 56 : 24, minDistance: 1.5, maxDistance: 8.5 },
        edge: { pixels: high ? 6 : 12 },
        phong: { strength: 0.75 },
        local: { factor: high ? 56 : 32, center: [0, 0.04, 0], innerRadius: 0.15, outerRadius: 0.55 },
        poke: { length: 0.15, target: 'input', factor: 3 },
      },
      framing: {
        target: [0, 0, 0.12],
        alpha: -1.2,
        beta: 1.3,
        radius: 2.1,
        fov: 0.62,
        minRadius: 0.6,
        maxRadius: 4,
        maxBeta: 1.5,
      },
      look: {
        sun: { azimuth: 0.8, elevation: 0.19, color: [1, 0.66, 0.36], intensity: 20 },
        sky: {
          zenith: [0.09, 0.24, 0.52],
          horizon: [0.95, 0.52, 0.26],
          ground: [0.1, 0.08, 0.06],
          clouds: [1, 0.58, 0.4],
          intensity: 0.5,
          dip: 0.19,
        },
        exposure: 1.2,
        haze: { start: 3.8, end: 14 },
        shadowBox: { min: [-6, -0.8, -6], max: [6, 0.1, 6] },
      },
    };
  },
};
