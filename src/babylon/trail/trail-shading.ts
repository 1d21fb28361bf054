import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MaterialDefines } from '@babylonjs/core/Materials/materialDefines.js';
import { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { UniformBuffer } from '@babylonjs/core/Materials/uniformBuffer.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Stamp } from '../../core/types.ts';
import source from './shading.wgsl';

/** What a material needs of a trail. */
interface ShownTrail {
  readonly stamp?: Stamp;
  readonly texture: BaseTexture;
}

const NAME = 'TrailShading';

/** Shows a trail through a material's normals. */
export class TrailShading extends MaterialPluginBase {
  private trail?: ShownTrail;

  private constructor(host: Material) {
    super(host, NAME, 210, { TRAIL: false }, true, true);
    this.doNotSerialize = true;
  }

  /** A plugin cannot leave its material, so there is one for each. */
  static of(material: Material): TrailShading {
    return material.pluginManager?.getPlugin<TrailShading>(NAME) ?? new TrailShading(material);
  }

  show(trail: ShownTrail | undefined): this {
    this.trail = trail;
    this.markAllDefinesAsDirty();
    return this;
  }

  override getClassName(): string {
    return NAME;
  }

  override isCompatible(language: ShaderLanguage): boolean {
    return language === ShaderLanguage.WGSL;
  }

  override prepareDefines(defines: MaterialDefines): void {
    defines.TRAIL = this.trail?.stamp !== undefined;
  }

  override getSamplers(samplers: string[]): void {
    samplers.push('trailMap');
  }

  override getUniforms(): ReturnType<MaterialPluginBase['getUniforms']> {
    return { ubo: [{ name: 'trailWindow', size: 4, type: 'vec4' }] };
  }

  override bindForSubMesh(uniforms: UniformBuffer, scene: Scene): void {
    const stamp = this.trail?.stamp;
    if (!stamp) return;
    // Under large-world rendering, shaders see positions from this origin.
    const { x, z } = scene.floatingOriginOffset;
    const { min, max, height } = stamp;
    uniforms.updateFloat4('trailWindow', min[0] - x, min[1] - z, 1 / (max[0] - min[0]), height);
    uniforms.setTexture('trailMap', this.trail!.texture);
  }

  override getCustomCode(stage: string): Record<string, string> | null {
    const ifShown = (code: string): string => `#ifdef TRAIL\n${code}\n#endif`;
    if (stage !== 'fragment') return null;
    return {
      CUSTOM_FRAGMENT_DEFINITIONS: ifShown(source),
      CUSTOM_FRAGMENT_BEFORE_LIGHTS: ifShown(
        'normalW = tiltByTrail(normalW, fragmentInputs.vPositionW, uniforms.trailWindow);',
      ),
    };
  }
}
