import {
  Constants,
  PBRMaterial,
  ProceduralTexture,
  ShaderLanguage,
} from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, onFrame, scene, settings } from 'playground';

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

const { isWebGPU } = scene.getEngine();
const ripples = new ProceduralTexture(
  'Ripples',
  kit.highQuality ? 1024 : 256,
  { fragmentSource: isWebGPU ? wgsl : glsl },
  scene,
  {
    shaderLanguage: isWebGPU
      ? ShaderLanguage.WGSL
      : ShaderLanguage.GLSL,
    type: Constants.TEXTURETYPE_HALF_FLOAT,
    generateMipMaps: false,
  },
);

// It is drawn again only when its time has moved on.
let time = 0;
ripples.refreshRate = 0;
ripples.setFloat('time', time);
onFrame((seconds) => {
  ripples.setFloat('time', (time += seconds));
  ripples.resetRefreshCounter();
});

const shape = {
  radius: 14,
  patchSize: 1,
  tileSize: 6,
  curvature: 1 / 60,
};
const pond = kit.createGround('Pond', shape, scene);
pond.material = new PBRMaterial('Water', scene);
pond.material.albedoColor.set(0.01, 0.08, 0.11);
pond.material.metallic = 0;
pond.material.roughness = 0.2;

// The surface follows the texture in the frame that draws it.
await TessellatedMesh.create(
  pond,
  settings({ displacement: { map: ripples } }),
);

kit.setStage({
  framing: {
    target: [0, 0, 0],
    alpha: -1.4,
    beta: 1.2,
    radius: 5.5,
    fov: 0.65,
    fitsWidth: false,
    minRadius: 2,
    maxRadius: 8,
    maxBeta: 1.45,
  },
  look: kit.looks.sea,
});
