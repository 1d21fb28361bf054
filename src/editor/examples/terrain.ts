import type { Example } from './example.ts';
import { TERRAIN_DEPTH, terrainMaps } from './maps/terrain-maps.ts';
import { createMaterial } from './material.ts';
import { createGround } from './shapes/ground.ts';

export const terrain: Example = {
  name: 'terrain',
  title: 'Terrain',
  description:
    'A flat disc becomes a mountain range, with fine triangles only near the camera. ' +
    'Turn on the wireframe and zoom to see the detail follow you.',
  mode: 'distance',

  async build(scene, { quality }) {
    const high = quality === 'high';
    const tileSize = 10;

    const maps = await terrainMaps(1024);
    const land = createGround('Terrain', { radius: 18, patchSize: 1, tileSize }, scene);
    land.material = createMaterial('Mountains', maps, TERRAIN_DEPTH, scene);

    return {
      meshes: [land],
      displacement: {
        map: maps.heights,
        scale: TERRAIN_DEPTH * tileSize,
        midLevel: 0,
        wrap: 'repeat',
        normals: 'base',
      },
      defaults: {
        parallax: { layers: 100 },
        fixed: { factor: high ? 26 : 12 },
        distance: { factor: high ? 48 : 22, minDistance: 4, maxDistance: 20 },
        edge: { pixels: high ? 5 : 9 },
        phong: { strength: 0.75 },
        local: { factor: high ? 56 : 32, center: [0, 0.9, -1], innerRadius: 1, outerRadius: 2.5 },
        poke: { length: 0.1, target: 'tessellated', factor: 4 },
      },
      framing: {
        target: [0, 0.55, 0],
        alpha: -1.35,
        beta: 1.38,
        radius: 7.2,
        fov: 0.62,
        minRadius: 4,
        maxRadius: 10,
        maxBeta: 1.42,
      },
      look: {
        sun: { azimuth: -0.25, elevation: 0.3, color: [1, 0.76, 0.5], intensity: 8 },
        sky: {
          zenith: [0.11, 0.25, 0.6],
          horizon: [0.46, 0.55, 0.68],
          ground: [0.07, 0.08, 0.06],
          clouds: [1.1, 1, 0.92],
          intensity: 0.5,
          dip: 0.06,
        },
        exposure: 1.1,
        haze: { start: 7, end: 27 },
        shadowBox: { min: [-13, 0, -13], max: [13, 1.5, 13] },
      },
    };
  },
};
