import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { terrainMaps } from '../../src/editor/scripting/kit/maps/terrain-maps.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { createGround } from '../../src/editor/scripting/kit/shapes/ground.ts';
import { MOUNTAINS } from '../../src/editor/scene/stage/looks.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const [tileSize, height] = [10, 1.5];
  const maps = await terrainMaps(1024);
  const shape = { radius: 18, patchSize: 1, tileSize };
  const land = createGround('Terrain', shape, scene);
  land.material = createMaterial(
    'Mountains',
    maps,
    height / tileSize,
    scene,
  );

  // The factor falls from its full value at minDistance from
  // the camera to 1 at maxDistance.
  await BabylonTessellation.TessellatedMesh.create(land, {
    density: {
      mode: 'distance',
      factor: 48 /* low: 22 */,
      minDistance: 4,
      maxDistance: 20,
    },
    cull: 'coarsen',
    displacement: {
      map: maps.heights,
      scale: height,
      midLevel: 0,
      wrap: 'repeat',
      normals: 'base',
    },
  });

  createCamera(scene, {
    target: [0, 0.55, 0],
    alpha: -1.35,
    beta: 1.38,
    radius: 7.2,
    fov: 0.62,
    minRadius: 4,
    maxRadius: 10,
    maxBeta: 1.42,
  });
  addSunAndSky(scene, MOUNTAINS, 4096 /* low: 2048 */);
  return scene;
};
