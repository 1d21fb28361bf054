import { encode } from 'fast-png';
import { mapTextures, type ImageFile, type ImageSource } from '../../model/model.ts';
import type { MaterialData, TextureData } from '../../model/model.ts';

/** Core glTF has only PNG and JPEG. */
const IMAGE_EXTENSIONS: Record<string, string | undefined> = {
  'image/webp': 'EXT_texture_webp',
  'image/avif': 'EXT_texture_avif',
};

/** Packs channels into a PNG. */
export function imageFile(source: ImageSource): ImageFile {
  if ('bytes' in source) return source;
  const { channels } = source;
  const [width, height] = (['width', 'height'] as const).map((side) =>
    Math.max(...channels.map((channel) => channel?.image[side] ?? 1)),
  );
  const data = new Uint8Array(channels.length * width * height).fill(255);
  channels.forEach((channel, offset) => {
    if (!channel) return;
    const { image, index, inverted } = channel;
    for (let y = 0, to = offset; y < height; y++) {
      const row = image.width * Math.floor((y * image.height) / height);
      for (let x = 0; x < width; x++, to += channels.length) {
        const value = image.data[4 * (row + Math.floor((x * image.width) / width)) + index];
        data[to] = inverted ? 255 - value : value;
      }
    }
  });
  return { mimeType: 'image/png', bytes: encode({ width, height, data, channels: channels.length }) };
}

/** The parts of a glTF document that describe materials. */
export function materialsJson(materials: MaterialData[], images: { mimeType: string }[]): object {
  const [textures, samplers]: object[][] = [[], []];
  const used = new Set(materials.flatMap((material) => Object.keys(material.extensions ?? {})));
  const required = new Set<string>();
  const refer = ({ image: source, sampler, transform, ...rest }: TextureData): object => {
    const extension = IMAGE_EXTENSIONS[images[source].mimeType];
    if (extension) required.add(extension);
    if (transform) used.add('KHR_texture_transform');
    textures.push({
      sampler: samplers.push(sampler) - 1,
      ...(extension ? { extensions: { [extension]: { source } } } : { source }),
    });
    return {
      index: textures.length - 1,
      ...rest,
      extensions: transform && { KHR_texture_transform: transform },
    };
  };
  return {
    materials: materials.map((material) => mapTextures(material, refer)),
    textures,
    samplers,
    extensionsUsed: [...used, ...required],
    extensionsRequired: [...required],
  };
}
