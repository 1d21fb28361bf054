import type { Example } from './example.ts';
import { scaleMaps } from './maps/scale-maps.ts';
import { createMaterial } from './material.ts';
import { createKnot } from './shapes/knot.ts';
import { frameModel } from './stage/framing.ts';

export const lowPoly: Example = {
  name: 'low-poly',
  title: 'Low-poly knot',
  description:
    'This knot has 210 triangles, and cutting them finer leaves every elbow where it was. ' +
    'Phong and PN bend them to follow their normals: slide Smoothing to 0 and back.',
  mode: 'phong',

  async build(scene, { quality }) {
    const high = quality === 'high';
    const tubeRadius = 0.21;
    const scale = 0.045;

    const maps = await scaleMaps(high ? 1024 : 512);
    const knot = createKnot('Knot', { segments: 21, sides: 5, tubeRadius }, scene);
    knot.material = createMaterial('Scales', maps, scale / (2 * Math.PI * tubeRadius), scene);

    const { framing, look } = frameModel([-1.35, -1.1, -0.7], [1.35, 1.4, 0.7]);
    return {
      meshes: [knot],
      displacement: { map: maps.heights, scale, midLevel: 0.4, wrap: 'repeat', normals: 'base' },
      defaults: {
        fixed: { factor: high ? 56 : 28 },
        distance: { factor: high ? 64 : 32, minDistance: 4.5, maxDistance: 14 },
        edge: { pixels: high ? 2.5 : 4 },
        phong: { strength: 0.75 },
        local: { factor: high ? 64 : 36, center: [0.8, 0, -0.3], innerRadius: 0.1, outerRadius: 0.4 },
        poke: { length: 0.12, target: 'input', factor: 2 },
      },
      framing: { ...framing, target: [0.05, 0.08, 0], alpha: -1.5, beta: 1.42, radius: 5.2, minRadius: 1.6 },
      look,
    };
  },
};
