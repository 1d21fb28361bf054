import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { Channel, ImageFile, ImageSource, Texels, TextureData } from '../../model/model.ts';

/** Where an image's three or four channels come from. One that is absent is white. */
export type Channels = (Channel<BaseTexture> | undefined)[];

const REPEAT = 10497;
const wraps: Record<number, number> = {
  [Texture.CLAMP_ADDRESSMODE]: 33071,
  [Texture.MIRROR_ADDRESSMODE]: 33648,
};

const [NEAREST, LINEAR] = [9728, 9729];
const [NEAREST_MIP_NEAREST, LINEAR_MIP_NEAREST, NEAREST_MIP_LINEAR, LINEAR_MIP_LINEAR] = [
  9984, 9985, 9986, 9987,
];
const filters: Record<number, [mag: number, min: number]> = {
  [Texture.NEAREST_NEAREST]: [NEAREST, NEAREST],
  [Texture.NEAREST_LINEAR]: [NEAREST, LINEAR],
  [Texture.NEAREST_NEAREST_MIPNEAREST]: [NEAREST, NEAREST_MIP_NEAREST],
  [Texture.NEAREST_LINEAR_MIPNEAREST]: [NEAREST, LINEAR_MIP_NEAREST],
  [Texture.NEAREST_NEAREST_MIPLINEAR]: [NEAREST, NEAREST_MIP_LINEAR],
  [Texture.NEAREST_LINEAR_MIPLINEAR]: [NEAREST, LINEAR_MIP_LINEAR],
  [Texture.LINEAR_NEAREST]: [LINEAR, NEAREST],
  [Texture.LINEAR_LINEAR]: [LINEAR, LINEAR],
  [Texture.LINEAR_NEAREST_MIPNEAREST]: [LINEAR, NEAREST_MIP_NEAREST],
  [Texture.LINEAR_LINEAR_MIPNEAREST]: [LINEAR, LINEAR_MIP_NEAREST],
  [Texture.LINEAR_NEAREST_MIPLINEAR]: [LINEAR, NEAREST_MIP_LINEAR],
  [Texture.LINEAR_LINEAR_MIPLINEAR]: [LINEAR, LINEAR_MIP_LINEAR],
};

const mimeTypesByFirstByte: Record<number, string> = { 0x89: 'image/png', 0xff: 'image/jpeg' };

/** The file that a glTF's texture was made from, if every glTF reader can decode it. */
export async function fileOf(texture: BaseTexture): Promise<ImageFile | undefined> {
  if (!(texture instanceof Texture) || texture.invertY || !texture.url?.startsWith('data:')) return undefined;
  const { base64String } = texture.serialize();
  if (!base64String) return undefined;
  const bytes = new Uint8Array(await (await fetch(base64String)).arrayBuffer());
  const mimeType = mimeTypesByFirstByte[bytes[0]];
  return mimeType ? { mimeType, bytes } : undefined;
}

export async function texelsOf(texture: BaseTexture): Promise<Texels> {
  const { width, height } = texture.getSize();
  const data = await texture.readPixels();
  if (!(data instanceof Uint8Array) || data.length < 4 * width * height)
    throw new Error(`The texture "${texture.name}" is not 8-bit RGBA, which GLB needs. Try another format.`);
  return { width, height, data };
}

async function imageOf(channels: Channels, first: BaseTexture): Promise<ImageSource> {
  const unchanged = channels.every(
    (from, index) => from?.image === first && from.index === index && !from.inverted,
  );
  const file = unchanged && (await fileOf(first));
  if (file) return file;
  const texels = new Map<BaseTexture, Texels>();
  for (const from of channels)
    if (from && !texels.has(from.image)) texels.set(from.image, await texelsOf(from.image));
  return { channels: channels.map((from) => from && { ...from, image: texels.get(from.image)! }) };
}

function transformOf(texture: BaseTexture): TextureData['transform'] {
  const matrix = texture.getTextureMatrix();
  if (!(texture instanceof Texture) || matrix.isIdentityAs3x2()) return undefined;
  return {
    offset: [matrix.m[8], matrix.m[9]],
    rotation: -texture.wAng,
    scale: [texture.uScale, texture.vScale],
  };
}

/** Collects the images of textures, each once. */
export class TextureTable {
  readonly images: ImageSource[] = [];
  private readonly known = new Map<string, number>();

  /** The first channel's texture gives the UV set, the sampler and the transform. */
  async add(channels: Channels): Promise<TextureData | undefined> {
    const texture = channels.find(Boolean)?.image;
    if (!texture) return undefined;
    const key = channels
      .map((from) => from && [from.image.getInternalTexture()?.uniqueId, from.index, !from.inverted])
      .join();
    if (!this.known.has(key)) this.known.set(key, this.images.push(await imageOf(channels, texture)) - 1);
    const [magFilter, minFilter] = filters[texture.samplingMode];
    return {
      image: this.known.get(key)!,
      texCoord: texture.coordinatesIndex,
      sampler: {
        wrapS: wraps[texture.wrapU] ?? REPEAT,
        wrapT: wraps[texture.wrapV] ?? REPEAT,
        magFilter,
        minFilter,
      },
      transform: transformOf(texture),
    };
  }
}
