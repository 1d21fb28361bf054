import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { frameSeconds } from '../../src/editor/scripting/kit/frame-seconds.ts';
import { createPlainMaterial } from '../../src/editor/scripting/kit/material.ts';
import { createGround } from '../../src/editor/scripting/kit/shapes/ground.ts';
import { SEA } from '../../src/editor/scene/stage/looks.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const shape = {
    radius: 14,
    patchSize: 1,
    tileSize: 6,
    curvature: 1 / 60,
  };
  const pond = createGround('Pond', shape, scene);
  pond.material = createPlainMaterial(
    'Water',
    [0.01, 0.08, 0.11],
    0.2,
    scene,
  );

  // Any Babylon texture can be the map. The surface follows
  // it in the frame that draws it.
  const ripples = createRipples(1024 /* low: 256 */, scene);
  await BabylonTessellation.TessellatedMesh.create(pond, {
    density: { mode: 'edge', pixels: 4 /* low: 7 */ },
    cull: 'coarsen',
    displacement: {
      map: ripples,
      scale: 0.16,
      midLevel: 0.5,
      wrap: 'repeat',
      normals: 'displaced',
    },
  });

  let time = 0;
  scene.onBeforeRenderObservable.add(() => {
    ripples.setFloat('time', (time += frameSeconds(engine)));
    ripples.resetRefreshCounter();
  });

  createCamera(scene, {
    target: [0, 0, 0],
    alpha: -1.4,
    beta: 1.2,
    radius: 5.5,
    fov: 0.65,
    minRadius: 2,
    maxRadius: 8,
    maxBeta: 1.45,
  });
  addSunAndSky(scene, SEA, 4096 /* low: 2048 */);
  return scene;
};

function createRipples(size, scene) {
  const { WGSL, GLSL } = BABYLON.ShaderLanguage;
  const ripples = new BABYLON.ProceduralTexture(
    'Ripples',
    size,
    { fragmentSource: engine.isWebGPU ? wgsl : glsl },
    scene,
    {
      shaderLanguage: engine.isWebGPU ? WGSL : GLSL,
      type: BABYLON.Constants.TEXTURETYPE_HALF_FLOAT,
      generateMipMaps: false,
    },
  );
  // It is drawn again only when its time has moved on.
  ripples.refreshRate = 0;
  ripples.setFloat('time', 0);
  return ripples;
}

// An ordinary Babylon shader. Each drop falls at a new place
// every four seconds, and its rings wrap round the tile.
const wgsl = `
varying vUV: vec2f;
uniform time: f32;

@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  var height = 0.5;
  for (var drop = 0.0; drop < 9.0; drop += 1.0) {
    let life = uniforms.time / 4.0 + drop / 9.0;
    let age = fract(life);
    let count = 9.0 * floor(life) - drop;
    let center = fract(count * vec2f(0.7549, 0.5698));
    let away = length(fract(input.vUV - center + 0.5) - 0.5);
    let behind = (0.4 * age - away) / 0.07;
    let swell = smoothstep(0.0, 0.1, age) * (1.0 - age);
    let rings = cos(7.0 * behind) * exp(-behind * behind);
    height += 0.4 * swell * rings;
  }
  fragmentOutputs.color = vec4f(vec3f(height), 1.0);
}`;

// The same, for WebGL 2.
const glsl = `
varying vec2 vUV;
uniform float time;

void main() {
  float height = 0.5;
  for (float drop = 0.0; drop < 9.0; drop += 1.0) {
    float life = time / 4.0 + drop / 9.0;
    float age = fract(life);
    float count = 9.0 * floor(life) - drop;
    vec2 center = fract(count * vec2(0.7549, 0.5698));
    float away = length(fract(vUV - center + 0.5) - 0.5);
    float behind = (0.4 * age - away) / 0.07;
    float swell = smoothstep(0.0, 0.1, age) * (1.0 - age);
    float rings = cos(7.0 * behind) * exp(-behind * behind);
    height += 0.4 * swell * rings;
  }
  gl_FragColor = vec4(vec3(height), 1.0);
}`;
