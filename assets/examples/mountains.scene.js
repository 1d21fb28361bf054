import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { Flight } from '../../src/editor/scripting/kit/flight.ts';
import { frameSeconds } from '../../src/editor/scripting/kit/frame-seconds.ts';
import { terrainMaps } from '../../src/editor/scripting/kit/maps/terrain-maps.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { MOUNTAINS } from '../../src/editor/scene/stage/looks.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  // Two triangles, with five tiles of the maps each way.
  const [tileSize, height] = [10, 1.5];
  const size = { width: 50, height: 50 };
  const land = BABYLON.MeshBuilder.CreateGround(
    'Range',
    size,
    scene,
  );
  land.setVerticesData('uv', [-2, 3, 3, 3, -2, -2, 3, -2]);
  const maps = await terrainMaps(1024);
  land.material = createMaterial(
    'Mountains',
    maps,
    height / tileSize,
    scene,
  );

  // Cuts only where the picture would be wrong by more than
  // errorPixels. A maxFactor above 64 lets patches split.
  await BabylonTessellation.TessellatedMesh.create(land, {
    density: {
      mode: 'adaptive',
      errorPixels: 1.25 /* low: 3 */,
    },
    maxFactor: 16384,
    cull: 'coarsen',
    displacement: {
      map: maps.heights,
      scale: height,
      midLevel: 0,
      wrap: 'repeat',
      normals: 'base',
      prefilter: true,
    },
  });

  // It ends when you take hold of the camera.
  const flight = new Flight(land, {
    from: [2.5, 7, -9.5],
    to: [1.2, 0.03, -3.4],
    target: [0, 0.45, 0],
    seconds: 16,
  });
  scene.onBeforeRenderObservable.add(() =>
    flight.advance(frameSeconds(engine)),
  );

  createCamera(scene, { ...flight.framing, fov: 0.8 });
  const look = { ...MOUNTAINS, haze: { start: 10, end: 30 } };
  addSunAndSky(scene, look, 4096 /* low: 2048 */);
  return scene;
};
