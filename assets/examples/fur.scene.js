import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { solidNoise } from '../../src/editor/scripting/kit/maps/noise.ts';
import { frameModel } from '../../src/editor/scene/stage/framing.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const shape = { subdivisions: 16, flat: false };
  const skin = BABYLON.MeshBuilder.CreateIcoSphere(
    'Skin',
    shape,
    scene,
  );
  skin.material = new BABYLON.PBRMaterial('Coat', scene);
  skin.material.metallic = 0;
  skin.material.metallicF0Factor = 0;

  // Each hair takes the colour of the skin at its root.
  skin.setVerticesData('color', tigerColors(skin));

  // Isolines make lines in place of triangles. A tessellation
  // is drawn in place of its source, so the fur needs a copy.
  await BabylonTessellation.TessellatedMesh.create(
    skin.clone('Fur'),
    {
      isolines: {
        detail: 3,
        length: 0.22,
        lean: [0.1, -0.6, 0],
        variation: 0.4,
      },
      density: {
        mode: 'distance',
        factor: 64 /* low: 16 */,
        minDistance: 5,
        maxDistance: 14,
      },
      cull: 'coarsen',
    },
  );

  const studio = frameModel(
    [-1.2, -1.25, -1.2],
    [1.2, 1.2, 1.2],
  );
  createCamera(scene, { ...studio.framing, radius: 5.6 });
  addSunAndSky(scene, studio.look, 4096 /* low: 2048 */);
  return scene;
};

function tigerColors(skin) {
  const points = skin.getVerticesData('position');
  const colors = [];
  for (let i = 0; i < points.length; i += 3) {
    const [x, y, z] = points.slice(i, i + 3);
    const bend = solidNoise(x, y, z, 2);
    const stripe = Math.sin(11 * x + 4 * bend) > 0.55;
    const pale = Math.min(Math.max(-2 * y, 0), 1);
    const coat = [0.7, 0.2 + 0.4 * pale, 0.025 + 0.45 * pale];
    colors.push(...(stripe ? [0.02, 0.012, 0.01] : coat), 1);
  }
  return colors;
}
