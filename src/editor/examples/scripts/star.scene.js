import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import {
  createMaterial,
  inlayMaps,
  quality,
  scene,
  setStage,
  settings,
  TILE_SIDE,
  tileCorners,
} from 'playground';

const maps = await inlayMaps(quality === 'high' ? 1024 : 512);
const shape = { radius: 1, subdivisions: 1, flat: false };
const solid = MeshBuilder.CreateIcoSphere(
  'Icosahedron',
  shape,
  scene,
);
// Each face has three vertices of its own, and shows one tile.
solid.setVerticesData(
  'uv',
  Array(20).fill(tileCorners).flat(2),
);
const edge = 1 / Math.sin((2 * Math.PI) / 5);
solid.material = createMaterial(
  'Inlay',
  maps,
  edge / TILE_SIDE,
);

// settings() are the panel's, but for what you pass it.
await TessellatedMesh.create(
  solid,
  settings({ displacement: { map: maps.heights } }),
);

setStage({
  bounds: { min: [-1.6, -1.55, -1.6], max: [1.6, 1.6, 1.6] },
  framing: {
    target: [0, -0.1, 0],
    alpha: -1.38,
    radius: 7,
    minRadius: 2.2,
  },
});
