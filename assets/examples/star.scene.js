import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, scene, settings } from 'playground';

const maps = await kit.inlayMaps(kit.highQuality ? 1024 : 512);
const shape = { radius: 1, subdivisions: 1, flat: false };
const solid = MeshBuilder.CreateIcoSphere(
  'Icosahedron',
  shape,
  scene,
);
// Each face has three vertices of its own, and shows one tile.
solid.setVerticesData(
  'uv',
  Array(20).fill(kit.tileCorners).flat(2),
);
const edge = 1 / Math.sin((2 * Math.PI) / 5);
solid.material = kit.createMaterial(
  'Inlay',
  maps,
  edge / kit.TILE_SIDE,
);

// settings() gives the panel's settings, with yours on top.
await TessellatedMesh.create(
  solid,
  settings({ displacement: { map: maps.heights } }),
);

kit.setStage({
  bounds: { min: [-1.6, -1.55, -1.6], max: [1.6, 1.6, 1.6] },
  framing: {
    target: [0, -0.1, 0],
    alpha: -1.38,
    radius: 7,
    minRadius: 2.2,
  },
});
