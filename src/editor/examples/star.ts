import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { CreateIcoSphere } from '@babylonjs/core/Meshes/Builders/icoSphereBuilder.js';
import type { Example } from './example.ts';
import { inlayMaps, TILE_SIDE, tileCorners } from './maps/inlay-maps.ts';
import { createMaterial } from './material.ts';
import { frameModel } from './stage/framing.ts';

/** Of an icosahedron whose corners lie on the unit sphere. */
const EDGE = 1 / Math.sin((2 * Math.PI) / 5);

export const star: Example = {
  name: 'star',
  title: 'Star',
  description:
    'Poke raises the centre of each of 20 triangles, and an icosahedron becomes a star. ' +
    'Slide the length below 0, or choose PN triangles to round the same 20 into a ball.',
  mode: 'poke',

  async build(scene, { quality }) {
    const high = quality === 'high';
    const scale = 0.05;

    const maps = await inlayMaps(high ? 1024 : 512);
    const solid = CreateIcoSphere('Icosahedron', { radius: 1, subdivisions: 1, flat: false }, scene);
    // Each face has three vertices of its own.
    solid.setVerticesData(VertexBuffer.UVKind, Array.from({ length: 20 }, () => tileCorners).flat(2));
    solid.material = createMaterial('Inlay', maps, (scale * TILE_SIDE) / EDGE, scene);

    const { framing, look } = frameModel([-1.6, -1.55, -1.6], [1.6, 1.6, 1.6]);
    return {
      meshes: [solid],
      displacement: { map: maps.heights, scale, midLevel: 0.55, wrap: 'clamp', normals: 'base' },
      defaults: {
        fixed: { factor: high ? 64 : 48 },
        distance: { factor: 64, minDistance: 5.5, maxDistance: 16 },
        edge: { pixels: high ? 2.5 : 4 },
        phong: { strength: 1 },
        local: { factor: 64, center: [0.3, 0, -1], innerRadius: 0.2, outerRadius: 0.7 },
        poke: { length: 0.85, target: 'input', factor: 4 },
      },
      framing: { ...framing, target: [0, -0.1, 0], alpha: -1.38, radius: 7, minRadius: 2.2 },
      look,
    };
  },
};
