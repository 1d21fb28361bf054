import { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import type { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import type { UniformBuffer } from '@babylonjs/core/Materials/uniformBuffer.js';
import { refuse } from '../../../core/checks.ts';
import type { Rgb } from '../../state/example.ts';
import type { Vec3 } from '../../../io/project/document.ts';
import colorAtHeight from './height-colors.wgsl';

const NAME = 'HeightColors';
const MAX_STOPS = 8;

export interface ColorStop {
  height: number;
  color: Rgb;
  roughness: number;
}

/** Where the height is 0, in world space. A large sphere stands for flat ground. */
export interface SeaLevel {
  center: Vec3;
  radius: number;
}

class HeightColors extends MaterialPluginBase {
  constructor(
    host: PBRMaterial,
    private readonly level: SeaLevel,
    private readonly stops: ColorStop[],
  ) {
    super(host, NAME, 220, { HEIGHT_COLORS: true }, true, true);
    this.doNotSerialize = true;
  }

  override getClassName(): string {
    return NAME;
  }

  override isCompatible(): boolean {
    return true;
  }

  override getUniforms(): ReturnType<MaterialPluginBase['getUniforms']> {
    const arrays = ['heightStops', 'heightColors'].map((name) => ({ name, arraySize: MAX_STOPS }));
    return {
      ubo: [{ name: 'heightSphere' }, ...arrays].map((entry) => ({ ...entry, size: 4, type: 'vec4' })),
    };
  }

  override bindForSubMesh(uniforms: UniformBuffer): void {
    const stops = Array.from({ length: MAX_STOPS }, (_, i) => this.stops[i] ?? this.stops.at(-1));
    uniforms.updateFloat4('heightSphere', ...this.level.center, this.level.radius);
    uniforms.updateFloatArray(
      'heightStops',
      new Float32Array(stops.flatMap(({ height }) => [height, 0, 0, 0])),
    );
    uniforms.updateFloatArray(
      'heightColors',
      new Float32Array(stops.flatMap(({ color, roughness }) => [...color, roughness])),
    );
  }

  override getCustomCode(stage: string, language?: ShaderLanguage): Record<string, string> | null {
    if (stage !== 'fragment' || language !== ShaderLanguage.WGSL) return null;
    const color = 'colorAtHeight(fragmentInputs.vPositionW)';
    return {
      CUSTOM_FRAGMENT_DEFINITIONS: colorAtHeight,
      CUSTOM_FRAGMENT_BEFORE_LIGHTS: `surfaceAlbedo = ${color}.rgb;`,
      CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS: `metallicRoughness.g = ${color}.a;`,
    };
  }
}

/** Colours a surface by how high hooks have moved it. Give up to 8 stops, the lowest first. It needs WebGPU. */
export function colorByHeight(material: PBRMaterial, level: SeaLevel, stops: ColorStop[]): void {
  if (!(stops?.length > 0 && stops.length <= MAX_STOPS))
    refuse('stops', `has ${stops?.length ?? 0} entries`, `Pass 1 to ${MAX_STOPS}`);
  new HeightColors(material, level, stops);
}
