import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { HeightMap } from '../../../core/types.ts';
import { deriveNormals } from '../../../io/images/normal-map.ts';
import type { Rgb } from '../../state/example.ts';
import type { LandscapeMaps } from './maps/landscape.ts';
import type { SurfaceMaps } from './maps/paint.ts';

export function createTexture(
  name: string,
  pixels: Uint8Array,
  map: { width: number; height: number },
  scene: Scene,
): RawTexture {
  const texture = RawTexture.CreateRGBATexture(pixels, map.width, map.height, scene, true, false);
  texture.name = name;
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  texture.anisotropicFilteringLevel = 8;
  return texture;
}

/**
 * A `bumpTexture` that shades as `map` would if it displaced the surface. `depth` is the displacement's
 * scale divided by the length on the surface that one unit of u covers. It suits a mesh without tangents
 * and a material whose `invertNormalMapX` and `invertNormalMapY` are off.
 */
function createNormalTexture(scene: Scene, map: HeightMap, depth: number): RawTexture {
  // In a left-handed scene, the tangent frame that Babylon derives points along -u and -v.
  const signedDepth = scene.useRightHandedSystem ? depth : -depth;
  const texture = createTexture('Normals', deriveNormals(map, signedDepth), map, scene);
  texture.gammaSpace = false;
  return texture;
}

/** A stock material whose normal map holds the same relief as the heights, at the given `depth`. */
export function createMaterial(name: string, maps: SurfaceMaps, depth: number, scene: Scene): PBRMaterial {
  const material = new PBRMaterial(name, scene);
  material.albedoTexture = createTexture('Colour', maps.color, maps.heights, scene);
  material.bumpTexture = createNormalTexture(scene, maps.heights, depth);
  material.metallicTexture = createTexture('Finish', maps.finish, maps.heights, scene);
  material.metallicTexture.gammaSpace = false;
  material.useAmbientOcclusionFromMetallicTextureRed = true;
  material.useRoughnessFromMetallicTextureAlpha = false;
  material.useRoughnessFromMetallicTextureGreen = true;
  material.useMetallnessFromMetallicTextureBlue = true;
  material.metallic = 1;
  material.roughness = 1;
  return material;
}

export function createPlainMaterial(name: string, color: Rgb, roughness: number, scene: Scene): PBRMaterial {
  return Object.assign(new PBRMaterial(name, scene), {
    albedoColor: Color3.FromArray(color),
    metallic: 0,
    roughness,
  });
}

/** For the maps of `paintLandscape`, on a square mesh or on one with tangents. */
export function createLandscapeMaterial(
  name: string,
  maps: LandscapeMaps,
  size: { width: number; height: number },
  scene: Scene,
): PBRMaterial {
  const material = createPlainMaterial(name, [1, 1, 1], 0.9, scene);
  material.metallicF0Factor = 0.2;
  material.albedoTexture = createTexture('Colour', maps.color, size, scene);
  material.bumpTexture = createTexture('Normals', maps.normals, size, scene);
  material.bumpTexture.gammaSpace = false;
  material.invertNormalMapX = material.invertNormalMapY = !scene.useRightHandedSystem;
  for (const texture of [material.albedoTexture, material.bumpTexture])
    texture.wrapU = texture.wrapV = Texture.CLAMP_ADDRESSMODE;
  return material;
}
