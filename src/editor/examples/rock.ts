import type { Example } from './example.ts';
import { rockMaps } from './maps/rock-maps.ts';
import { createMaterial } from './material.ts';
import { createBall } from './shapes/ball.ts';
import { ATLAS_WIDTH } from './shapes/cube-atlas.ts';
import { frameModel } from './stage/framing.ts';

export const rock: Example = {
  name: 'rock',
  title: 'Rock ball',
  description:
    'Watch the outline and the shadow on the floor, which a normal map leaves round. ' +
    'Twelve UV seams cross this ball, and none of them opens.',
  mode: 'fixed',

  async build(scene, { quality }) {
    const high = quality === 'high';
    const scale = 0.25;

    const maps = await rockMaps(high ? 512 : 384);
    const ball = createBall('Rock ball', { segments: 8 }, scene);
    ball.material = createMaterial('Rock', maps, scale / ATLAS_WIDTH, scene);

    const { framing, look } = frameModel([-1.15, -1.04, -1.15], [1.15, 1.15, 1.15]);
    return {
      meshes: [ball],
      displacement: { map: maps.heights, scale, midLevel: 0.55, wrap: 'clamp', normals: 'base' },
      defaults: {
        fixed: { factor: high ? 36 : 16 },
        distance: { factor: high ? 48 : 20, minDistance: 3.5, maxDistance: 10 },
        edge: { pixels: high ? 3 : 5 },
        phong: { strength: 0.75 },
        local: { factor: high ? 36 : 20, center: [0.6, 0, -0.85], innerRadius: 0.2, outerRadius: 0.55 },
        poke: { length: 0.12, target: 'input', factor: 2 },
      },
      framing: { ...framing, target: [0.1, -0.05, 0], radius: 4.5, minRadius: 1.6 },
      look,
    };
  },
};
