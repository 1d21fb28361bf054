/** Gives a model's materials the textures in a project's slots. */
import type { Wrap } from '../../core/types.ts';
import { mapTextures, type MaterialData, type Model, type TextureData } from '../../model/model.ts';
import type { Rgba } from '../images/pixels.ts';
import { PLAIN_ROUGHNESS } from '../images/textures.ts';
import type { DisplacementOptions } from './document.ts';
import type { ProjectMaps } from './load-maps.ts';

/** As glTF numbers them. */
const WRAPS: Record<Wrap, number> = { repeat: 10497, clamp: 33071, mirror: 33648 };

export interface Paint {
  maps: ProjectMaps;
  /** Where the heights lie, and so the textures. */
  placed: DisplacementOptions;
  /** Generated UVs push a mesh's own into the second set. */
  isRemapped: boolean;
}

/** Collects the materials and images of a model, each once. */
export class Painter {
  readonly materials: MaterialData[] = [];
  readonly images: Model['images'];
  private readonly knownImages = new Map<unknown, number>();
  private readonly knownMaterials = new Map<string, number>();

  constructor(private readonly model: Model) {
    this.images = [...model.images];
  }

  /** Takes an index among the model's materials, and gives one among its own. */
  async paint(index: number | undefined, paint: Paint): Promise<number> {
    const key = JSON.stringify([index, paint.placed, paint.isRemapped]);
    if (!this.knownMaterials.has(key)) {
      const material = await this.painted(this.model.materials[index ?? -1] ?? {}, paint);
      this.knownMaterials.set(key, this.materials.push(material) - 1);
    }
    return this.knownMaterials.get(key)!;
  }

  private async texture(
    make: (() => Promise<Rgba>) | undefined,
    placed: DisplacementOptions,
  ): Promise<TextureData | undefined> {
    if (!make) return undefined;
    if (!this.knownImages.has(make)) {
      const image = await make();
      this.knownImages.set(
        make,
        this.images.push({ channels: [0, 1, 2].map((index) => ({ image, index })) }) - 1,
      );
    }
    const { tiling, offset, rotation = 0, wrap = 'repeat' } = placed;
    const [wrapS, wrapT] = (Array.isArray(wrap) ? wrap : [wrap, wrap]).map((mode) => WRAPS[mode]);
    const transform =
      tiling || offset || rotation ? { scale: tiling, offset, rotation: -rotation } : undefined;
    return { image: this.knownImages.get(make)!, sampler: { wrapS, wrapT }, transform };
  }

  private async painted(given: MaterialData, { maps, placed, isRemapped }: Paint): Promise<MaterialData> {
    const material: MaterialData = mapTextures(given, (texture: TextureData) => ({
      ...texture,
      texCoord: isRemapped ? 1 : texture.texCoord,
    }));
    const [color, orm] = [await this.texture(maps.color, placed), await this.texture(maps.orm, placed)];
    const { pbrMetallicRoughness: own = {} } = material;
    if (color || orm) {
      material.occlusionTexture = orm;
      material.pbrMetallicRoughness = {
        ...own,
        ...(color && { baseColorTexture: color, baseColorFactor: [1, 1, 1, own.baseColorFactor?.[3] ?? 1] }),
        metallicRoughnessTexture: orm,
        metallicFactor: orm ? 1 : 0,
        roughnessFactor: orm ? 1 : PLAIN_ROUGHNESS,
      };
    }
    // The normals are those of the displaced surface, so a normal map would shade it twice.
    if (maps.heights) material.normalTexture = undefined;
    else if (maps.normals) material.normalTexture = await this.texture(maps.normals, placed);
    return material;
  }
}
