/** Describes the materials of a glTF or an MTL as `MaterialData`, and collects their images. */
import { imageSize } from 'image-size';
import { mapTextures, type Channel, type ImageFile, type ImageSource } from '../../model/model.ts';
import type { MaterialData, TextureData } from '../../model/model.ts';
import { texelsOf } from '../images/decode.ts';
import { sourcesOf, type GltfContents } from './gltf-contents.ts';
import { unreadableMap, type FoundMap, type FoundMaterial } from './mesh-materials.ts';

const MIME_TYPES: Record<string, string | undefined> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  webp: 'image/webp',
  avif: 'image/avif',
};

/** By its header. Absent if glTF cannot hold it. */
async function imageFileOf(contents: Blob): Promise<ImageFile | undefined> {
  const bytes = new Uint8Array(await contents.arrayBuffer());
  try {
    const mimeType = MIME_TYPES[imageSize(bytes).type ?? ''];
    return mimeType ? { mimeType, bytes } : undefined;
  } catch {
    return undefined;
  }
}

export interface Materials {
  materials: MaterialData[];
  images: ImageSource[];
  /** What they lack, by its name in a warning. */
  omitted: string[];
}

interface TextureInfo {
  index: number;
  texCoord?: number;
  scale?: number;
  strength?: number;
  extensions?: { KHR_texture_transform?: TextureData['transform'] & { texCoord?: number } };
}

/** Other extensions may refer to parts of the file that a `Model` does not hold. */
export const isMaterialExtension = (name: string): boolean => /^KHR_materials_(?!variants)/.test(name);

export async function materialsOfGltf({ json, images }: GltfContents): Promise<Materials> {
  const files = await Promise.all(images.map(({ contents }) => imageFileOf(contents)));
  const [kept, omitted] = [new Map<ImageFile, number>(), new Set<string>()];
  const textureOf = ({
    index,
    scale,
    strength,
    extensions,
    ...info
  }: TextureInfo): TextureData | undefined => {
    const sources = sourcesOf(json, index);
    if (sources.length === 0) return undefined;
    const file = sources.map((source) => files[source]).find(Boolean);
    if (!file)
      throw new Error(`its texture ${images[sources[0]]?.name} is cut short or damaged. Copy it again.`);
    const { texCoord = info.texCoord ?? 0, ...transform } = extensions?.KHR_texture_transform ?? {};
    if (texCoord > 1) return void omitted.add('its textures on a third set of UVs');
    if (!kept.has(file)) kept.set(file, kept.size);
    const { wrapS, wrapT, magFilter, minFilter } = json.samplers?.[json.textures![index].sampler ?? -1] ?? {};
    return {
      image: kept.get(file)!,
      ...{ texCoord, scale, strength },
      sampler: { wrapS, wrapT, magFilter, minFilter },
      transform: extensions?.KHR_texture_transform && transform,
    };
  };
  const materials = (json.materials ?? []).map((material): MaterialData => {
    const known = Object.entries(material.extensions ?? {}).filter(([name]) => isMaterialExtension(name));
    return mapTextures(
      { ...material, extensions: known.length > 0 ? Object.fromEntries(known) : undefined },
      textureOf,
    );
  });
  return { materials, images: [...kept.keys()], omitted: [...omitted] };
}

const [RED, GREEN, BLUE, ALPHA] = [0, 1, 2, 3];
const clamped = (value: number): number => Math.min(Math.max(value, 0), 1);

/** For a format that glTF cannot hold, such as TGA. */
async function converted(file: File): Promise<ImageSource | undefined> {
  const image = await texelsOf(file).catch(() => undefined);
  return image && { channels: [RED, GREEN, BLUE, ALPHA].map((index) => ({ image, index })) };
}

export async function materialsOfMtl(found: FoundMaterial[]): Promise<Materials> {
  const [images, omitted] = [[] as ImageSource[], new Set<string>()];
  const copies = new Map<File, number | undefined>();
  const textureOf = (image: number, { scale, offset }: FoundMap): TextureData => ({
    image,
    sampler: {},
    transform: scale.some((by) => by !== 1) || offset.some(Boolean) ? { scale, offset } : undefined,
  });
  const copied = async (map?: FoundMap): Promise<TextureData | undefined> => {
    if (!map) return undefined;
    if (!copies.has(map.file)) {
      const source = (await imageFileOf(map.file)) ?? (await converted(map.file));
      copies.set(map.file, source && images.push(source) - 1);
    }
    const image = copies.get(map.file);
    return image === undefined ? void omitted.add(unreadableMap(map.file)) : textureOf(image, map);
  };
  const channelsOf = async (
    map: FoundMap | undefined,
    ...indices: number[]
  ): Promise<(Channel | undefined)[]> => {
    const image = map && (await texelsOf(map.file).catch(() => void omitted.add(unreadableMap(map.file))));
    return indices.map((index) => image && { image, index });
  };
  const packed = (map: FoundMap | undefined, channels: (Channel | undefined)[]): TextureData | undefined =>
    map && channels.some(Boolean) ? textureOf(images.push({ channels }) - 1, map) : undefined;

  const materials: MaterialData[] = [];
  for (const { name, maps, ...factors } of found) {
    // An MTL has an image for each of these, and glTF a channel.
    const [roughness] = await channelsOf(maps.roughness, RED);
    const [metallic] = await channelsOf(maps.metallic, RED);
    const [opacity] = await channelsOf(
      maps.opacity,
      maps.opacity?.file === maps.albedo?.file ? ALPHA : GREEN,
    );
    const rgb = opacity ? await channelsOf(maps.albedo, RED, GREEN, BLUE) : [];
    const color = opacity
      ? packed(maps.albedo ?? maps.opacity, [...rgb, opacity])
      : await copied(maps.albedo);
    const emissiveTexture = await copied(maps.emissive);
    materials.push({
      name,
      pbrMetallicRoughness: {
        baseColorFactor: [...((opacity ? rgb[0] : color) ? [1, 1, 1] : factors.color), factors.alpha].map(
          clamped,
        ),
        baseColorTexture: color,
        metallicFactor: metallic ? 1 : clamped(factors.metallic),
        roughnessFactor: roughness ? 1 : clamped(factors.roughness),
        metallicRoughnessTexture: packed(maps.roughness ?? maps.metallic, [undefined, roughness, metallic]),
      },
      normalTexture: await copied(maps.bump),
      emissiveTexture,
      emissiveFactor: emissiveTexture ? [1, 1, 1] : factors.emissive.map(clamped),
      alphaMode: opacity || factors.alpha < 1 ? 'BLEND' : undefined,
      // These formats do not say which side shows, and scans are seldom closed.
      doubleSided: true,
    });
  }
  return { materials, images, omitted: [...omitted] };
}
