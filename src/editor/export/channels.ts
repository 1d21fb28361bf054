/** How glTF's images are made from a Babylon material's textures. */
import type { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import type { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Channels } from './textures.ts';

export type StockMaterial = PBRMaterial | StandardMaterial;

const [RED, GREEN, BLUE, ALPHA] = [0, 1, 2, 3];

const channel = (image: BaseTexture | null, index: number, inverted?: boolean): Channels[number] =>
  image ? { image, index, inverted } : undefined;

export const rgb = (image: BaseTexture | null): Channels =>
  [RED, GREEN, BLUE].map((index) => channel(image, index));

export const rgba = (image: BaseTexture | null): Channels => [...rgb(image), channel(image, ALPHA)];

export function colorChannels(material: StockMaterial): Channels {
  const color = 'albedoTexture' in material ? material.albedoTexture : material.diffuseTexture;
  const { opacityTexture: opacity } = material;
  if (opacity) return [...rgb(color), channel(opacity, opacity.getAlphaFromRGB ? GREEN : ALPHA)];
  return color?.hasAlpha ? [...rgb(color), channel(color, ALPHA)] : rgb(color);
}

/** Without tangents, glTF reads a normal map along +u and -v, a left-handed scene along -u and -v, and a right-handed one along +u and +v. */
export function normalChannels(
  material: StockMaterial,
  hasTangents: boolean,
  map = material.bumpTexture,
): Channels {
  const { invertNormalMapX, invertNormalMapY } = material;
  if (hasTangents) return rgb(map);
  const isRight = material.getScene().useRightHandedSystem;
  return [
    channel(map, RED, invertNormalMapX === isRight),
    channel(map, GREEN, invertNormalMapY !== isRight),
    channel(map, BLUE),
  ];
}

/** glTF has roughness in green and metalness in blue. An MTL has an image for each. */
export function metallicRoughnessChannels(material: PBRMaterial): Channels {
  const { metallicTexture: map, microSurfaceTexture: roughness } = material;
  const [inAlpha, inGreen] = [
    material.useRoughnessFromMetallicTextureAlpha,
    material.useRoughnessFromMetallicTextureGreen,
  ];
  return [
    channel(map, RED),
    channel(roughness, RED) ?? (inAlpha || inGreen ? channel(map, inAlpha ? ALPHA : GREEN) : undefined),
    channel(map, material.useMetallnessFromMetallicTextureBlue ? BLUE : RED),
  ];
}

export function occlusionChannels(material: StockMaterial): Channels {
  const packed = 'metallicTexture' in material && material.useAmbientOcclusionFromMetallicTextureRed;
  return rgb(material.ambientTexture ?? (packed ? material.metallicTexture : null));
}
