import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { solidNoise } from '../../src/editor/scripting/kit/maps/noise.ts';
import { createPlainMaterial } from '../../src/editor/scripting/kit/material.ts';
import { createBall } from '../../src/editor/scripting/kit/shapes/ball.ts';
import { atlasDirection } from '../../src/editor/scripting/kit/shapes/cube-atlas.ts';
import { frameModel } from '../../src/editor/scene/stage/framing.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const ball = createBall('Clay', { segments: 8 }, scene);
  ball.material = createPlainMaterial(
    'Clay',
    [0.42, 0.17, 0.09],
    0.55,
    scene,
  );

  // A height map is a plain array. This one is the lump as it
  // starts, and the editor's strokes are a layer on top.
  await BabylonTessellation.TessellatedMesh.create(ball, {
    smoothing: { method: 'pn', strength: 1 },
    density: { mode: 'edge', pixels: 3 /* low: 6 */ },
    cull: 'coarsen',
    displacement: {
      map: lumpMap(384, 256),
      scale: 0.3,
      midLevel: 0.5,
      wrap: 'clamp',
      normals: 'displaced',
    },
  });

  const studio = frameModel(
    [-1.5, -1.1, -1.5],
    [1.5, 1.5, 1.5],
  );
  createCamera(scene, {
    ...studio.framing,
    target: [0, 0, 0],
    radius: 4.8,
    minRadius: 1.6,
  });
  addSunAndSky(scene, studio.look, 4096 /* low: 2048 */);
  return scene;
};

function lumpMap(width, height) {
  const data = new Float32Array(width * height).map((_, i) => {
    const u = ((i % width) + 0.5) / width;
    const v = (Math.floor(i / width) + 0.5) / height;
    const point = atlasDirection(u, v);
    const lumps = solidNoise(...point, 1.2);
    const dents = Math.abs(solidNoise(...point, 3.5));
    return 0.5 + 0.4 * lumps - 0.12 * dents;
  });
  return { width, height, data };
}
