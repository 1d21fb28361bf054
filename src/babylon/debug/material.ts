import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import type { Scene } from '@babylonjs/core/scene.js';
import fragmentSource from './debug.fragment.wgsl';
import vertexSource from './debug.vertex.wgsl';
import glslFragment from './debug.fragment.glsl';
import glslVertex from './debug.vertex.glsl';

const hiddenFromInspector = { hidden: true };

export function createDebugMaterial(view: string, factorColors: string[], scene: Scene): ShaderMaterial {
  const { isWebGPU } = scene.getEngine();
  const material = new ShaderMaterial(
    `Tessellation ${view}`,
    scene,
    isWebGPU ? { vertexSource, fragmentSource } : { vertexSource: glslVertex, fragmentSource: glslFragment },
    {
      attributes: ['position', 'normal', 'detail'],
      uniforms: ['world', 'view', 'projection', 'factorColors'],
      defines: [`#define ${view.toUpperCase()}`],
      needAlphaBlending: view === 'wireframe',
      shaderLanguage: isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
    },
  );
  material.setColor4Array(
    'factorColors',
    factorColors.map((color) => Color4.FromHexString(color)),
  );
  material.backFaceCulling = false;
  material.wireframe = view === 'wireframe';
  material.doNotSerialize = true;
  material.reservedDataStore = hiddenFromInspector;
  return material;
}
