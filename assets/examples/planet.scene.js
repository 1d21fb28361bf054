import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { colorByHeight } from '../../src/editor/scripting/kit/height-colors.ts';
import { createBall } from '../../src/editor/scripting/kit/shapes/ball.ts';
import { SPACE } from '../../src/editor/scene/stage/looks.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';
import CONTINENTS from './planet.wgsl';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const planet = createBall('Planet', { segments: 6 }, scene);
  planet.material = createLand(scene);

  // There is no height map: WGSL raises the land. It is
  // further down, and in the editor's Shader tab.
  const program = await BabylonTessellation.compileHooks(
    scene,
    CONTINENTS,
  );
  await BabylonTessellation.TessellatedMesh.create(planet, {
    hooks: { program },
    smoothing: { method: 'pn', strength: 1 },
    density: { mode: 'edge', pixels: 3 /* low: 6 */ },
    cull: 'coarsen',
  });

  createCamera(scene, {
    target: [0, 0, 0],
    alpha: -1.2,
    beta: 1.3,
    radius: 4.8,
    fov: 0.6,
    fitsWidth: true,
    minRadius: 1.35,
    maxRadius: 9,
    maxBeta: Math.PI,
  });
  addSunAndSky(scene, SPACE, 4096 /* low: 2048 */);
  return scene;
};

function createLand(scene) {
  const land = new BABYLON.PBRMaterial('Land and sea', scene);
  land.metallic = 0;
  colorByHeight(land, { center: [0, 0, 0], radius: 1 }, [
    {
      height: 0.001,
      color: [0.005, 0.05, 0.2],
      roughness: 0.35,
    },
    {
      height: 0.005,
      color: [0.02, 0.28, 0.36],
      roughness: 0.35,
    },
    { height: 0.007, color: [0.55, 0.45, 0.22], roughness: 1 },
    { height: 0.016, color: [0.06, 0.18, 0.03], roughness: 1 },
    { height: 0.045, color: [0.08, 0.11, 0.03], roughness: 1 },
    { height: 0.07, color: [0.2, 0.14, 0.09], roughness: 1 },
    { height: 0.1, color: [0.85, 0.87, 0.9], roughness: 0.6 },
  ]);
  return land;
}
