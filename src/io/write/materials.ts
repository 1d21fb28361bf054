export interface TextureData {
  image: number;
  texCoord: number;
  sampler: { wrapS: number; wrapT: number; magFilter?: number; minFilter?: number };
  transform?: { offset: number[]; rotation: number; scale: number[] };
  /** A normal map's, and an occlusion map's. */
  scale?: number;
  strength?: number;
}

/** A glTF material, with its textures in place of their indices. */
export interface MaterialData {
  name: string;
  pbrMetallicRoughness: {
    baseColorFactor: number[];
    metallicFactor: number;
    roughnessFactor: number;
    baseColorTexture?: TextureData;
    metallicRoughnessTexture?: TextureData;
  };
  normalTexture?: TextureData;
  occlusionTexture?: TextureData;
  emissiveTexture?: TextureData;
  emissiveFactor?: number[];
  alphaMode?: 'MASK' | 'BLEND';
  alphaCutoff?: number;
  doubleSided?: boolean;
  /** Each one's properties by their names in glTF. Those that end in `Texture` are `TextureData`. */
  extensions?: Record<string, Record<string, unknown>>;
}

/** The parts of a glTF document that describe materials. */
export function materialsJson(materials: MaterialData[]): {
  materials: object[];
  textures: object[];
  samplers: object[];
  extensionsUsed: string[];
} {
  const [textures, samplers]: object[][] = [[], []];
  const extensions = new Set(materials.flatMap((material) => Object.keys(material.extensions ?? {})));
  const refer = (texture?: TextureData): object | undefined => {
    if (!texture) return undefined;
    const { image, sampler, transform, ...rest } = texture;
    if (transform) extensions.add('KHR_texture_transform');
    const index = textures.push({ source: image, sampler: samplers.push(sampler) - 1 }) - 1;
    return { index, ...rest, extensions: transform && { KHR_texture_transform: transform } };
  };
  const withReferences = (properties: object): object =>
    Object.fromEntries(
      Object.entries(properties).map(([key, value]) => {
        if (key.endsWith('Texture')) return [key, refer(value)];
        return [key, typeof value === 'object' && !Array.isArray(value) ? withReferences(value) : value];
      }),
    );
  return {
    materials: materials.map(withReferences),
    textures,
    samplers,
    extensionsUsed: [...extensions],
  };
}
