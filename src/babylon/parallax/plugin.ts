import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MaterialDefines } from '@babylonjs/core/Materials/materialDefines.js';
import { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import type { UniformBuffer } from '@babylonjs/core/Materials/uniformBuffer.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { enablePlugin } from '../compat/material-plugins.ts';
import { sourceBehind } from '../compat/proxy-mesh.ts';
import { heightRange } from '../../core/heightfield/range.ts';
import { addressModes } from '../address-modes.ts';
import { mapFromUv } from '../../core/settings/displacement-space.ts';
import type { HeightLease } from './height-texture.ts';
import fragmentSource from './parallax.fragment.wgsl';
import vertexSource from './parallax.vertex.wgsl';
import { parallaxMethods, type ResolvedParallax } from './settings.ts';

export const PLUGIN_NAME = 'HeightParallax';

/** Settings belong to meshes, so that those which share a material can differ. */
export const parallaxOf = new WeakMap<AbstractMesh, ResolvedParallax & { heights: HeightLease }>();

/**
 * Every lookup in a stock shader that follows Babylon's own parallax: texture, sampler and coordinates. A final
 * semicolon comes along, since the preprocessor drops one that starts a line.
 */
const LOOKUP = String.raw`!(?:TEXRD|textureSample)\((\w+),(\w+),(fragmentInputs\.\w+)\+uvOffset\)(;?)`;

const whenOn = (code: string, otherwise = ''): string =>
  `\n#ifdef HEIGHT_PARALLAX\n${code}\n#else\n${otherwise}\n#endif`;

const customCode: Record<string, Record<string, string>> = {
  vertex: {
    CUSTOM_VERTEX_DEFINITIONS: whenOn(vertexSource),
    CUSTOM_VERTEX_MAIN_END: whenOn('passReliefAxis(finalWorld, normalUpdated);'),
  },
  fragment: {
    CUSTOM_FRAGMENT_DEFINITIONS: whenOn(fragmentSource),
    CUSTOM_FRAGMENT_MAIN_BEGIN: whenOn('let reliefShift = findReliefShift();'),
    [LOOKUP]: whenOn('sampleShifted($1, $2, $3, reliefShift)$4', '$0'),
  },
};

/** Meshes without parallax get the stock shader. For the others, every setting is a uniform. */
export class ParallaxPlugin extends MaterialPluginBase {
  constructor(material: Material) {
    super(material, PLUGIN_NAME, 200, { HEIGHT_PARALLAX: false });
    this.doNotSerialize = true;
    this.registerForExtraEvents = true;
    enablePlugin(this);
  }

  override getClassName(): string {
    return 'HeightParallaxPlugin';
  }

  override isCompatible(language: ShaderLanguage): boolean {
    return language === ShaderLanguage.WGSL;
  }

  override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
    defines.HEIGHT_PARALLAX = parallaxOf.has(sourceBehind(mesh));
    // An unlit material would leave out the normals, and one with tiled textures the mesh's own UVs.
    if (defines.HEIGHT_PARALLAX) Object.assign(defines, { NORMAL: true, UV1: true, MAINUV1: true });
  }

  override getSamplers(samplers: string[]): void {
    samplers.push('reliefHeights');
  }

  override getUniforms(): ReturnType<MaterialPluginBase['getUniforms']> {
    return {
      ubo: [
        { name: 'reliefLevels', size: 4, type: 'vec4' },
        { name: 'reliefSearch', size: 4, type: 'vec4' },
        { name: 'reliefMapFromUv', size: 4, type: 'vec4' },
        { name: 'reliefWorldUnits', size: 1, type: 'float' },
      ],
    };
  }

  /** Unlike `bindForSubMesh`, this also runs between two meshes of one material. */
  override hardBindForSubMesh(
    uniforms: UniformBuffer,
    _scene: Scene,
    _engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    const parallax = parallaxOf.get(sourceBehind(subMesh.getRenderingMesh()));
    if (!parallax) return;
    const { method, layers, map, scale, midLevel, wrap, heights } = parallax;
    const { min, max } = heightRange(map);
    const { texture, uploadChanges } = heights.resource;
    uploadChanges();
    texture.wrapU = addressModes[wrap[0]];
    texture.wrapV = addressModes[wrap[1]];
    uniforms.updateFloat4('reliefLevels', min, max, midLevel, scale);
    uniforms.updateFloat4('reliefSearch', parallaxMethods.indexOf(method), layers, ...parallax.offset);
    uniforms.updateFloat4('reliefMapFromUv', ...mapFromUv(parallax));
    uniforms.updateFloat('reliefWorldUnits', Number(parallax.units === 'world'));
    uniforms.setTexture('reliefHeights', texture);
  }

  override getCustomCode(stage: string): Record<string, string> {
    return customCode[stage];
  }
}
