import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { rockMaps } from '../../src/editor/scripting/kit/maps/rock-maps.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { createBall } from '../../src/editor/scripting/kit/shapes/ball.ts';
import { ATLAS_WIDTH } from '../../src/editor/scripting/kit/shapes/cube-atlas.ts';
import { frameModel } from '../../src/editor/scene/stage/framing.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const height = 0.25;
  const maps = await rockMaps(512 /* low: 384 */);
  const ball = createBall('Rock ball', { segments: 8 }, scene);
  ball.material = createMaterial(
    'Rock',
    maps,
    height / ATLAS_WIDTH,
    scene,
  );

  // Cuts every edge into the same number of parts, and moves
  // the new vertices by the map. The UV seams stay closed.
  await BabylonTessellation.TessellatedMesh.create(ball, {
    density: { mode: 'fixed', factor: 36 /* low: 16 */ },
    displacement: {
      map: maps.heights,
      scale: height,
      midLevel: 0.55,
      wrap: 'clamp',
      normals: 'base',
    },
  });

  const studio = frameModel(
    [-1.15, -1.04, -1.15],
    [1.15, 1.15, 1.15],
  );
  createCamera(scene, {
    ...studio.framing,
    target: [0.1, -0.05, 0],
    radius: 4.5,
    minRadius: 1.6,
  });
  addSunAndSky(scene, studio.look, 4096 /* low: 2048 */);
  return scene;
};
