import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { colorByHeight } from '../../src/editor/scripting/kit/height-colors.ts';
import { createGround } from '../../src/editor/scripting/kit/shapes/ground.ts';
import { SEA } from '../../src/editor/scene/stage/looks.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';
import WAVES from './ocean.wgsl';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const shape = {
    radius: 24,
    patchSize: 1.5,
    tileSize: 8,
    curvature: 1 / 110,
  };
  const sea = createGround('Sea', shape, scene);
  sea.material = createWater(scene);

  // There is no height map: WGSL moves each vertex. It is
  // further down, and in the editor's Shader tab.
  const program = await BabylonTessellation.compileHooks(
    scene,
    WAVES,
  );
  await BabylonTessellation.TessellatedMesh.create(sea, {
    hooks: { program },
    density: { mode: 'edge', pixels: 7 /* low: 18 */ },
    cull: 'coarsen',
  });

  createCamera(scene, {
    target: [0, 0.3, 0],
    alpha: -1.4,
    beta: 1.33,
    radius: 7.5,
    fov: 0.65,
    minRadius: 4,
    maxRadius: 11,
    maxBeta: 1.42,
  });
  addSunAndSky(scene, SEA, 4096 /* low: 2048 */);
  return scene;
};

// Light comes through the crests, and foam tops the highest.
function createWater(scene) {
  const water = new BABYLON.PBRMaterial('Water', scene);
  water.metallic = 0;
  colorByHeight(water, { center: [0, -110, 0], radius: 110 }, [
    {
      height: -0.3,
      color: [0.002, 0.02, 0.05],
      roughness: 0.16,
    },
    {
      height: 0.1,
      color: [0.004, 0.07, 0.11],
      roughness: 0.16,
    },
    { height: 0.42, color: [0.02, 0.24, 0.24], roughness: 0.2 },
    { height: 0.62, color: [0.7, 0.8, 0.8], roughness: 0.7 },
  ]);
  return water;
}
