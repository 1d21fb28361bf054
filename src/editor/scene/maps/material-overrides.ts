import type { Material } from '@babylonjs/core/Materials/material.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { addressModes } from '../../../babylon/address-modes.ts';
import type { DisplacementOptions } from '../../../io/project/document.ts';
import type { LoadedMaps } from './loaded-maps.ts';
import { PLAIN_ROUGHNESS } from '../../../io/images/textures.ts';

type Overrides = Partial<PBRMaterial>;

const bare: Overrides = {
  ambientTexture: null,
  metallicTexture: null,
  metallic: 0,
  roughness: PLAIN_ROUGHNESS,
};
const clay: Overrides = { ...bare, albedoTexture: null, albedoColor: new Color3(0.36, 0.31, 0.26) };

const packedOrm: Overrides = {
  ambientTexture: null,
  metallic: 1,
  roughness: 1,
  useAmbientOcclusionFromMetallicTextureRed: true,
  useRoughnessFromMetallicTextureAlpha: false,
  useRoughnessFromMetallicTextureGreen: true,
  useMetallnessFromMetallicTextureBlue: true,
};

const allMaterialsOf = ({ material }: Mesh): (Material | null)[] =>
  material instanceof MultiMaterial ? material.subMaterials : [material];

export const materialsOf = (meshes: Mesh[]): PBRMaterial[] =>
  [...new Set(meshes.flatMap(allMaterialsOf))].filter((material) => material instanceof PBRMaterial);

/** Whether the opened images reach all of its materials. */
export const isPaintable = (mesh: Mesh): boolean =>
  allMaterialsOf(mesh).every((material) => material instanceof PBRMaterial);

/** What the maps change in a material. An example's own colours were painted for its own heights. */
export function overridesFor(
  { heights, color, orm, normals }: LoadedMaps,
  isExample: boolean,
  isRightHanded: boolean,
): Overrides {
  return {
    ...(heights && isExample && clay),
    ...(color && { ...bare, albedoTexture: color, albedoColor: Color3.White() }),
    ...(orm && { ...packedOrm, metallicTexture: orm }),
    // These are glTF's conventions.
    ...((heights ?? normals) && {
      bumpTexture: normals ?? null,
      invertNormalMapX: !isRightHanded,
      invertNormalMapY: isRightHanded,
      forceIrradianceInFragment: true,
    }),
  };
}

/** Sets properties, and returns what puts them back. */
export function override<Target extends object>(target: Target, changes: Partial<Target>): () => void {
  const before = Object.fromEntries(Object.keys(changes).map((key) => [key, target[key as keyof Target]]));
  Object.assign(target, changes);
  return () => Object.assign(target, before);
}

function placeOf(displacement: DisplacementOptions): Partial<Texture> {
  const { tiling = [1, 1], offset = [0, 0], rotation = 0 } = displacement;
  return { uScale: tiling[0], vScale: tiling[1], uOffset: offset[0], vOffset: offset[1], wAng: rotation };
}

export const liesAt = (texture: BaseTexture, displacement: DisplacementOptions): boolean =>
  Object.entries(placeOf(displacement)).every(([key, value]) => Reflect.get(texture, key) === value);

/** Lays a texture where the core lays the heights. */
export function transformTexture(texture: BaseTexture, displacement: DisplacementOptions): void {
  const { wrap = 'repeat' } = displacement;
  const [wrapU, wrapV] = (Array.isArray(wrap) ? wrap : [wrap, wrap]).map((mode) => addressModes[mode]);
  Object.assign(texture, { ...placeOf(displacement), uRotationCenter: 0, vRotationCenter: 0, wrapU, wrapV });
}
