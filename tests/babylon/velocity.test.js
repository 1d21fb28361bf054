import { Constants } from '@babylonjs/core/Engines/constants.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { PassPostProcess } from '@babylonjs/core/PostProcesses/passPostProcess.js';
import { GeometryBufferRenderer } from '@babylonjs/core/Rendering/geometryBufferRenderer.js';
import '@babylonjs/core/Rendering/geometryBufferRendererSceneComponent.js';
import '@babylonjs/core/Rendering/prePassRendererSceneComponent.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { hillByCamera, litScene, square } from './comparison.js';
import { moveBone, placeAt, skin } from './operations.js';

const context = useScene(64);
const PIXELS_A_UNIT = 25;

/** Each turns velocity on, and gives a function that finds its texture. */
const velocityTextures = {
  'the geometry buffer'(scene) {
    const types = {
      [GeometryBufferRenderer.VELOCITY_LINEAR_TEXTURE_TYPE]: { textureType: 2, textureFormat: 5 },
    };
    const renderer = scene.enableGeometryBufferRenderer(1, undefined, types);
    renderer.enableVelocityLinear = true;
    return () =>
      renderer.getGBuffer().textures[
        renderer.getTextureIndex(GeometryBufferRenderer.VELOCITY_LINEAR_TEXTURE_TYPE)
      ];
  },
  'the prepass'(scene) {
    // In this pass, Babylon has no velocity for bones that are kept in a texture.
    for (const skeleton of scene.skeletons) skeleton.useTextureToStoreBoneMatrices = false;
    const renderer = scene.enablePrePassRenderer();
    const type = Constants.PREPASS_VELOCITY_LINEAR_TEXTURE_TYPE;
    const pass = new PassPostProcess('pass', 1, scene.activeCamera);
    pass._prePassEffectConfiguration = { name: 'velocity', enabled: false, texturesRequired: [type] };
    renderer.markAsDirty();
    return () => renderer.getRenderTarget().textures[renderer.getIndex(type)];
  },
};

const motions = {
  'a bone': [skin, moveBone],
  'its position': [() => undefined, (mesh, x) => (mesh.position.x = x)],
  'an instance': [
    (mesh) => (mesh.createInstance('instance'), (mesh.position.z = 4)),
    (mesh, x) => (mesh.instances[0].position.x = x),
  ],
  'a thin instance': [
    (mesh) =>
      mesh.thinInstanceSetBuffer(
        'matrix',
        Float32Array.of(...placeAt(0, 4).m, ...Matrix.Identity().m),
        16,
        false,
      ),
    (mesh, x) => mesh.thinInstanceSetMatrixAt(1, Matrix.Translation(x, 0, 0)),
  ],
};

describe.each(Object.keys(velocityTextures))('in %s', (pass) => {
  test.each(Object.keys(motions))('the surface has the velocity of %s', async (motion) => {
    const [prepare, moveTo] = motions[motion];
    const source = square(litScene(context));
    const half = 32 / PIXELS_A_UNIT;
    Object.assign(context.camera, {
      mode: 1,
      orthoLeft: -half,
      orthoRight: half,
      orthoTop: half,
      orthoBottom: -half,
    });
    prepare(source);
    await TessellatedMesh.create(source, hillByCamera);
    await context.render();
    const textureOf = velocityTextures[pass](context.scene);
    await context.render();
    const speeds = [];
    for (const x of [0.1, 0.2, 0.2]) {
      moveTo(source, x);
      context.frame();
      const values = await textureOf().readPixels();
      speeds.push(Number(Math.abs(64 * values[4 * (64 * 32 + 36)]).toFixed(1)));
    }
    expect(speeds).toEqual([2.5, 2.5, 0]);
  });
});
