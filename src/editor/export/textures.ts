import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { GetCachedImageAsync } from '@babylonjs/serializers/exportImageUtils.js';
import type { ImageSource, TextureData } from '../../io/export/materials.ts';

const [NEAREST, REPEAT] = [9728, 10497];
const wraps: Record<number, number> = {
  [Texture.CLAMP_ADDRESSMODE]: 33071,
  [Texture.MIRROR_ADDRESSMODE]: 33648,
};

async function imageOf(texture: BaseTexture, invert: boolean[]): Promise<ImageSource> {
  const file = invert.includes(true) ? null : await GetCachedImageAsync(texture);
  if (file && ['image/png', 'image/jpeg'].includes(file.mimeType))
    return { mimeType: file.mimeType, bytes: new Uint8Array(file.data.slice(0)) };

  const { width, height } = texture.getSize();
  const texels = await texture.readPixels();
  if (!(texels instanceof Uint8Array) || texels.length < 4 * width * height)
    throw new Error(`The texture "${texture.name}" is not 8-bit RGBA, which GLB needs. Try another format.`);
  return { width, height, texels: texels.subarray(0, 4 * width * height), invert };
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

  /** `invert` names the channels to turn over, red first. */
  async add(texture: BaseTexture, invert: boolean[] = []): Promise<TextureData> {
    const key = `${texture.getInternalTexture()?.uniqueId} ${invert}`;
    if (!this.known.has(key)) this.known.set(key, this.images.push(await imageOf(texture, invert)) - 1);
    return {
      image: this.known.get(key)!,
      texCoord: texture.coordinatesIndex,
      sampler: {
        wrapS: wraps[texture.wrapU] ?? REPEAT,
        wrapT: wraps[texture.wrapV] ?? REPEAT,
        magFilter: texture.samplingMode === Texture.NEAREST_SAMPLINGMODE ? NEAREST : undefined,
      },
      transform: transformOf(texture),
    };
  }
}
