import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { scaleMaps } from '../../src/editor/scripting/kit/maps/scale-maps.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { createKnot } from '../../src/editor/scripting/kit/shapes/knot.ts';
import { frameModel } from '../../src/editor/scene/stage/framing.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const [tubeRadius, height] = [0.21, 0.045];
  const maps = await scaleMaps(1024 /* low: 512 */);
  const shape = { segments: 21, sides: 5, tubeRadius };
  const knot = createKnot('Knot', shape, scene);
  const girth = 2 * Math.PI * tubeRadius;
  knot.material = createMaterial(
    'Scales',
    maps,
    height / girth,
    scene,
  );

  // Smoothing bends each triangle to follow its normals.
  // Try method: 'pn', or a strength of 0.
  await BabylonTessellation.TessellatedMesh.create(knot, {
    smoothing: { method: 'phong', strength: 0.75 },
    density: { mode: 'edge', pixels: 2.5 /* low: 4 */ },
    cull: 'coarsen',
    displacement: {
      map: maps.heights,
      scale: height,
      midLevel: 0.4,
      wrap: 'repeat',
      normals: 'base',
    },
  });

  const studio = frameModel(
    [-1.35, -1.1, -0.7],
    [1.35, 1.4, 0.7],
  );
  createCamera(scene, {
    ...studio.framing,
    target: [0.05, 0.08, 0],
    alpha: -1.5,
    beta: 1.42,
    radius: 5.2,
    minRadius: 1.6,
  });
  addSunAndSky(scene, studio.look, 4096 /* low: 2048 */);
  return scene;
};
