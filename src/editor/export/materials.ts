import type { Material } from '@babylonjs/core/Materials/material.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { MeshData } from '../../core/types.ts';
import type { MaterialData, TextureData } from '../../model/model.ts';
import { extensionsOf, featuresWithoutExtension } from './material-extensions.ts';
import {
  colorChannels,
  metallicRoughnessChannels,
  normalChannels,
  occlusionChannels,
  rgb,
  type StockMaterial,
} from './channels.ts';
import { TextureTable, type Channels } from './textures.ts';

type Attributes = Pick<MeshData, 'uvs' | 'uvs2' | 'tangents'> & {
  /** How much the mesh is enlarged on its way into the file. */
  scale: number;
};

const clamped = (value: number): number => Math.min(Math.max(value, 0), 1);

const ifStock = (material: Material | null): StockMaterial | undefined =>
  material instanceof PBRMaterial || material instanceof StandardMaterial ? material : undefined;

/** The material of each of a mesh's groups, where glTF can describe it. */
export function materialsOf({ material, subMeshes }: Mesh): (StockMaterial | undefined)[] {
  return subMeshes.map(({ materialIndex }) =>
    ifStock(material instanceof MultiMaterial ? material.subMaterials[materialIndex] : material),
  );
}

function factorsOf(material: StockMaterial): MaterialData['pbrMetallicRoughness'] {
  const [color, metallic, roughness] =
    material instanceof PBRMaterial
      ? [material.albedoColor, material.metallic ?? 0, material.roughness ?? 1 - material.microSurface]
      : // The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
        [material.diffuseColor.toLinearSpace(), 0, (2 / (material.specularPower + 2)) ** 0.25];
  return {
    baseColorFactor: [...color.asArray(), material.alpha].map(clamped),
    metallicFactor: clamped(metallic),
    roughnessFactor: clamped(roughness),
  };
}

const lostOfStandard = (material: StandardMaterial): string[] =>
  [
    material.specularTexture && 'specular maps',
    (material.reflectionTexture ?? material.refractionTexture) && 'reflection and refraction textures',
    material.detailMap.isEnabled && 'detail maps',
    material.lightmapTexture && 'light maps',
  ].filter((name) => typeof name === 'string');

/** Collects materials in glTF's terms. */
export class MaterialTable {
  readonly materials: MaterialData[] = [];
  readonly textures = new TextureTable();
  /** What the materials have that the file will lack. */
  readonly omitted = new Set<string>();
  private readonly known = new Map<string, number>();

  /** What a material becomes depends on the attributes of the mesh that uses it. */
  async add(material: StockMaterial, mesh: Attributes, withNormalMap: boolean): Promise<number> {
    const thickness =
      material instanceof PBRMaterial && material.subSurface.isRefractionEnabled
        ? material.subSurface.maximumThickness * mesh.scale
        : 0;
    const key = [material.uniqueId, !mesh.uvs, !mesh.uvs2, !mesh.tangents, withNormalMap, thickness].join();
    if (!this.known.has(key))
      this.known.set(key, this.materials.push(await this.describe(material, mesh, withNormalMap)) - 1);
    return this.known.get(key)!;
  }

  private async describe(
    material: StockMaterial,
    { uvs, uvs2, tangents, scale }: Attributes,
    withNormalMap: boolean,
  ): Promise<MaterialData> {
    const add = (channels: Channels): Promise<TextureData | undefined> =>
      this.textures.add(
        channels.map((from) => (from && [uvs, uvs2][from.image.coordinatesIndex] ? from : undefined)),
      );
    const pbr = material instanceof PBRMaterial ? material : undefined;
    const lost = pbr ? featuresWithoutExtension(pbr) : lostOfStandard(material as StandardMaterial);
    for (const feature of lost) this.omitted.add(feature);
    if (material.getActiveTextures().some(({ coordinatesIndex }) => coordinatesIndex > 1))
      this.omitted.add('textures on a third set of UVs');
    const normal = await add(withNormalMap ? normalChannels(material, Boolean(tangents)) : []);
    const occlusion = await add(occlusionChannels(material));
    const masks = !material.needAlphaBlending() && material.needAlphaTesting();
    return {
      name: material.name,
      pbrMetallicRoughness: {
        ...factorsOf(material),
        baseColorTexture: await add(colorChannels(material)),
        metallicRoughnessTexture: pbr && (await add(metallicRoughnessChannels(pbr))),
      },
      normalTexture: normal && { ...normal, scale: material.bumpTexture!.level },
      occlusionTexture: occlusion && { ...occlusion, strength: clamped(pbr?.ambientTextureStrength ?? 1) },
      emissiveTexture: await add(rgb(material.emissiveTexture)),
      // glTF multiplies the texture by the colour, but a standard material adds them.
      emissiveFactor:
        !pbr && material.emissiveTexture ? [1, 1, 1] : material.emissiveColor.asArray().map(clamped),
      alphaMode: material.needAlphaBlending() ? 'BLEND' : masks ? 'MASK' : undefined,
      alphaCutoff: masks ? material.alphaCutOff : undefined,
      doubleSided: !material.backFaceCulling,
      extensions: pbr && (await extensionsOf(pbr, { add, scale, hasTangents: Boolean(tangents) })),
    };
  }
}
