import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import {
  inlayMaps,
  TILE_SIDE,
  tileCorners,
} from '../../src/editor/scripting/kit/maps/inlay-maps.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { frameModel } from '../../src/editor/scene/stage/framing.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const height = 0.05;
  const maps = await inlayMaps(1024 /* low: 512 */);
  const shape = { radius: 1, subdivisions: 1, flat: false };
  const solid = BABYLON.MeshBuilder.CreateIcoSphere(
    'Icosahedron',
    shape,
    scene,
  );
  // Each face has its own vertices, and shows one tile.
  solid.setVerticesData(
    'uv',
    Array(20).fill(tileCorners).flat(2),
  );
  const edge = 1 / Math.sin((2 * Math.PI) / 5);
  const tileSize = edge / TILE_SIDE;
  solid.material = createMaterial(
    'Inlay',
    maps,
    height / tileSize,
    scene,
  );

  // Poke makes each triangle three, and raises their shared
  // corner. With no density, it acts on the 20 faces alone.
  await BabylonTessellation.TessellatedMesh.create(solid, {
    poke: { length: 0.85 },
    density: { mode: 'none' },
    displacement: {
      map: maps.heights,
      scale: height,
      midLevel: 0.55,
      wrap: 'clamp',
      normals: 'base',
      prefilter: false,
    },
  });

  const studio = frameModel(
    [-1.6, -1.55, -1.6],
    [1.6, 1.6, 1.6],
  );
  createCamera(scene, {
    ...studio.framing,
    target: [0, -0.1, 0],
    alpha: -1.38,
    radius: 7,
    minRadius: 2.2,
  });
  addSunAndSky(scene, studio.look, 4096 /* low: 2048 */);
  return scene;
};
