import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { cobblestoneMaps } from '../../src/editor/scripting/kit/maps/cobblestone-maps.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { createGround } from '../../src/editor/scripting/kit/shapes/ground.ts';
import { EVENING } from '../../src/editor/scene/stage/looks.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const [tileSize, height] = [2.4, 0.095];
  const maps = await cobblestoneMaps(1024);
  const shape = {
    radius: 7.5,
    patchSize: 0.5,
    tileSize,
    curvature: 1 / 32,
  };
  const street = createGround('Street', shape, scene);
  street.material = createMaterial(
    'Cobblestones',
    maps,
    height / tileSize,
    scene,
  );

  // Cuts every edge to a length on screen, and moves the new
  // vertices by the map. Try { mode: 'fixed', factor: 3 }.
  await BabylonTessellation.TessellatedMesh.create(street, {
    density: { mode: 'edge', pixels: 6 /* low: 12 */ },
    cull: 'coarsen',
    displacement: {
      map: maps.heights,
      scale: height,
      midLevel: 0.6,
      wrap: 'repeat',
      normals: 'base',
      prefilter: false,
    },
  });

  createCamera(scene, {
    target: [0, 0, 0.12],
    alpha: -1.2,
    beta: 1.3,
    radius: 2.1,
    fov: 0.62,
    minRadius: 0.6,
    maxRadius: 4,
    maxBeta: 1.5,
  });
  addSunAndSky(scene, EVENING, 4096 /* low: 2048 */);
  return scene;
};
