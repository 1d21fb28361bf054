import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { MaterialDefines } from '@babylonjs/core/Materials/materialDefines.js';
import { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import type { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { UniformBuffer } from '@babylonjs/core/Materials/uniformBuffer.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { enablePlugin } from '../../../babylon/compat/material-plugins.ts';
import { sourceBehind } from '../../../babylon/compat/proxy-mesh.ts';
import { mapFromUv } from '../../../core/settings/displacement-space.ts';
import type { MeshInputs } from '../../../io/project/mesh-settings.ts';
import type { DisplacementOptions } from '../../../io/project/document.ts';
import source from './mapping.fragment.wgsl';
import { displacementFromObject } from './remapped-mesh.ts';

/** What the shading of one mesh needs in order to agree with its displacement. */
export interface Shading extends Pick<MeshInputs, 'unit' | 'triplanarTile' | 'maskGroups'> {
  displacement: DisplacementOptions;
  /** The textures that lie where the heights do. */
  following: BaseTexture[];
  maskOf?: (material: PBRMaterial) => BaseTexture | undefined;
  /** The world Y of a flat base. */
  base?: number;
}

/** By source mesh. */
export const shadingOf = new WeakMap<AbstractMesh, Shading>();

/** A clone is shaded as its original is. */
const shadingFor = (mesh: Mesh | null): Shading | undefined =>
  mesh ? (shadingOf.get(sourceBehind(mesh)) ?? shadingFor(mesh.source)) : undefined;

const when = (define: string, code: string, otherwise = ''): string =>
  `\n#ifdef ${define}\n${code}\n#else\n${otherwise}\n#endif\n`;

const lookup = (name: string): string =>
  String.raw`!TEXRD\(${name}Sampler,\w+,fragmentInputs\.\w+\+uvOffset\);`;
const blended = (name: string): string =>
  `triplanarColor(${name}Sampler, ${name}SamplerSampler, geometricNormalW);`;

const fragmentCode = {
  CUSTOM_FRAGMENT_DEFINITIONS: when('DISPLACEMENT_MAPPING', source),
  [lookup('albedo')]: when('TRIPLANAR_COLOR', blended('albedo'), '$0'),
  [lookup('reflectivity')]: when('TRIPLANAR_ORM', blended('reflectivity'), '$0'),
  [String.raw`!normalW=perturbNormal\(TBN,TEXRD\(bumpSampler[^;]*;`]:
    when(
      'TRIPLANAR_NORMAL',
      'normalW = triplanarNormal(bumpSampler, bumpSamplerSampler, normalW, uniforms.vBumpInfos.y);',
      '$0',
    ) +
    when('DISPLACEMENT_MAPPING', 'normalW = normalize(mix(geometricNormalW, normalW, displacementShare()));'),
};

const definesFor = (material: PBRMaterial, shading?: Shading): Record<string, boolean> => {
  const isTriplanar = shading?.triplanarTile !== undefined;
  const mask = shading?.maskOf?.(material);
  const projects = (texture: BaseTexture | null): boolean =>
    isTriplanar && shading.following.includes(texture!);
  return {
    DISPLACEMENT_MAPPING: isTriplanar || (mask ?? shading?.base ?? shading?.maskGroups) !== undefined,
    DISPLACEMENT_MASK: mask !== undefined,
    TRIPLANAR: isTriplanar,
    TRIPLANAR_COLOR: projects(material.albedoTexture),
    TRIPLANAR_ORM: projects(material.metallicTexture),
    TRIPLANAR_NORMAL: projects(material.bumpTexture),
  };
};

/** Projects textures as the core projects triplanar heights, and fades the normal map where the displacement fades. */
export class MappingPlugin extends MaterialPluginBase {
  static addTo(material: PBRMaterial): void {
    if (!material.pluginManager?.getPlugin('DisplacementMapping')) new MappingPlugin(material);
  }

  private constructor(private readonly material: PBRMaterial) {
    // It comes before parallax, which rewrites the lookups that this leaves.
    super(material, 'DisplacementMapping', 150, definesFor(material));
    this.doNotSerialize = true;
    this.registerForExtraEvents = true;
    enablePlugin(this);
  }

  override getClassName(): string {
    return 'DisplacementMappingPlugin';
  }

  override isCompatible(language: ShaderLanguage): boolean {
    return language === ShaderLanguage.WGSL;
  }

  override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: Mesh): void {
    Object.assign(defines, definesFor(this.material, shadingFor(mesh)));
    if (defines.DISPLACEMENT_MASK) Object.assign(defines, { UV1: true, MAINUV1: true });
  }

  override getSamplers(samplers: string[]): void {
    samplers.push('displacementMask');
  }

  override getUniforms(): ReturnType<MaterialPluginBase['getUniforms']> {
    return {
      ubo: [
        { name: 'tileFromWorld', size: 16, type: 'mat4' },
        { name: 'worldFromTile', size: 16, type: 'mat4' },
        { name: 'mapFromPlane', size: 4, type: 'vec4' },
        { name: 'mapOffset', size: 2, type: 'vec2' },
        { name: 'displacementBase', size: 2, type: 'vec2' },
        { name: 'tileLength', size: 1, type: 'float' },
        { name: 'groupShare', size: 1, type: 'float' },
      ],
    };
  }

  override hardBindForSubMesh(
    uniforms: UniformBuffer,
    _scene: Scene,
    _engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    const mesh = subMesh.getRenderingMesh();
    const shading = shadingFor(mesh);
    if (!shading) return;
    const { displacement, unit, triplanarTile = 1, base } = shading;
    const mask = shading.maskOf?.(this.material);
    const { tiling = [1, 1], rotation = 0, offset = [0, 0], units } = displacement;
    const world = mesh.getWorldMatrix();
    const perUnit = (units === 'world' ? 1 : unit) / triplanarTile;
    const tileFromWorld = Matrix.Invert(world)
      .multiply(Matrix.FromArray(displacementFromObject(world.m, units)))
      .multiply(Matrix.Scaling(perUnit, perUnit, perUnit));
    uniforms.updateMatrix('tileFromWorld', tileFromWorld);
    uniforms.updateMatrix('worldFromTile', Matrix.Invert(tileFromWorld));
    uniforms.updateFloat4('mapFromPlane', ...mapFromUv({ tiling, rotation }));
    uniforms.updateFloat2('mapOffset', ...offset);
    uniforms.updateFloat2(
      'displacementBase',
      base ?? 0,
      base === undefined ? 0 : Math.abs(displacement.scale),
    );
    uniforms.updateFloat('tileLength', triplanarTile);
    const isMasked = shading.maskGroups?.[mesh.subMeshes.indexOf(subMesh)]?.isMasked;
    uniforms.updateFloat('groupShare', isMasked ? 0 : 1);
    if (mask) uniforms.setTexture('displacementMask', mask);
  }

  override getCustomCode(stage: string): Record<string, string> | null {
    return stage === 'fragment' ? fragmentCode : null;
  }
}
