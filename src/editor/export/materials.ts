import type { Material } from '@babylonjs/core/Materials/material.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { MeshData } from '../../core/types.ts';
import type { MaterialData, TextureData } from '../../io/export/materials.ts';
import { TextureTable } from './textures.ts';

export type StockMaterial = PBRMaterial | StandardMaterial;
type Attributes = Pick<MeshData, 'uvs' | 'uvs2' | 'tangents'>;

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

/** Collects materials in glTF's terms. */
export class MaterialTable {
  readonly materials: MaterialData[] = [];
  readonly textures = new TextureTable();
  private readonly known = new Map<string, number>();

  /** What a material becomes depends on the attributes of the mesh that wears it. */
  async add(material: StockMaterial, mesh: Attributes): Promise<number> {
    const key = [material.uniqueId, !mesh.uvs, !mesh.uvs2, !mesh.tangents].join();
    if (!this.known.has(key))
      this.known.set(key, this.materials.push(await this.describe(material, mesh)) - 1);
    return this.known.get(key)!;
  }

  private async describe(
    material: StockMaterial,
    { uvs, uvs2, tangents }: Attributes,
  ): Promise<MaterialData> {
    const add = async (texture?: BaseTexture | null, invert?: boolean[]): Promise<TextureData | undefined> =>
      texture && [uvs, uvs2][texture.coordinatesIndex] ? this.textures.add(texture, invert) : undefined;
    const pbr = material instanceof PBRMaterial ? material : undefined;
    const color = material instanceof PBRMaterial ? material.albedoTexture : material.diffuseTexture;

    // Without tangents, a left-handed scene reads a normal map along -u and -v, and glTF along +u and -v.
    const invert = tangents ? [] : [!material.invertNormalMapX, material.invertNormalMapY];
    const normal = await add(material.bumpTexture, invert);
    const packed = pbr?.useAmbientOcclusionFromMetallicTextureRed ? pbr.metallicTexture : null;
    const occlusion = await add(material.ambientTexture ?? packed);
    const masks = !material.needAlphaBlending() && material.needAlphaTesting();
    return {
      name: material.name,
      pbrMetallicRoughness: {
        ...factorsOf(material),
        baseColorTexture: await add(color),
        metallicRoughnessTexture: await add(pbr?.metallicTexture),
      },
      normalTexture: normal && { ...normal, scale: material.bumpTexture!.level },
      occlusionTexture: occlusion && { ...occlusion, strength: clamped(pbr?.ambientTextureStrength ?? 1) },
      emissiveTexture: await add(material.emissiveTexture),
      emissiveFactor: material.emissiveColor.asArray().map(clamped),
      alphaMode: material.needAlphaBlending() ? 'BLEND' : masks ? 'MASK' : undefined,
      alphaCutoff: masks ? material.alphaCutOff : undefined,
      doubleSided: !material.backFaceCulling,
      extensions: pbr?.unlit ? { KHR_materials_unlit: {} } : undefined,
    };
  }
}
