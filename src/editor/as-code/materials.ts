/** Writes stock materials and their textures: whole, or only what the panel has changed in a script's own. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { encode } from 'fast-png';
import { setsFilling, type MapChoices } from '../../io/project/map-choices.ts';
import { ormSlots } from '../../io/project/slot-images.ts';
import type { Slot } from '../../io/images/slots.ts';
import { fileOf, texelsOf } from '../export/textures.ts';
import { shadingOf } from '../scene/maps/mapping-plugin.ts';
import { assignment, constructed, Expression, literal } from './literal.ts';
import type { Writer } from './writer.ts';

type Fields = Record<string, unknown>;

const words = (text: string): string[] => text.split(' ');

/** What the panel's maps set, and the slots that fill each texture. */
const PAINT = words(
  'albedoColor metallic roughness invertNormalMapX invertNormalMapY forceIrradianceInFragment ' +
    'useAmbientOcclusionFromMetallicTextureRed useRoughnessFromMetallicTextureAlpha ' +
    'useRoughnessFromMetallicTextureGreen useMetallnessFromMetallicTextureBlue',
);
const FILLED_BY: Record<string, readonly Slot[]> = {
  albedoTexture: ['color'],
  bumpTexture: ['normal', 'height'],
  metallicTexture: ormSlots,
  ambientTexture: [],
};

const PROPERTIES = [
  ...PAINT,
  ...words(
    'diffuseColor specularColor specularPower emissiveColor emissiveIntensity reflectivityColor microSurface ' +
      'metallicF0Factor alpha alphaCutOff transparencyMode useAlphaFromAlbedoTexture useAlphaFromDiffuseTexture ' +
      'useAmbientInGrayScale ambientTextureStrength unlit disableLighting backFaceCulling twoSidedLighting ' +
      'sideOrientation wireframe',
  ),
];
const COLOR_TEXTURES = words(
  'albedoTexture diffuseTexture emissiveTexture specularTexture reflectivityTexture',
);
const TEXTURES = [...new Set([...COLOR_TEXTURES, ...Object.keys(FILLED_BY), 'opacityTexture'])];
const FEATURES = {
  clearCoat: 'clear coat',
  sheen: 'sheen',
  anisotropy: 'anisotropy',
  iridescence: 'iridescence',
  subSurface: 'refraction or translucency',
  detailMap: 'detail map',
};

/** With a new texture's values. */
const PLACEMENT = { uScale: 1, vScale: 1, uOffset: 0, vOffset: 0, wAng: 0, wrapU: 1, wrapV: 1 };
const CENTER = { uRotationCenter: 0.5, vRotationCenter: 0.5 };
const SAMPLING = { level: 1, coordinatesIndex: 0, hasAlpha: false, anisotropicFilteringLevel: 4 };

/** A larger picture would be megabytes of text as a PNG. */
const MOST_PNG_TEXELS = 512 * 512;

function fieldsOf(owner: object, keys: string[], usual?: object): Fields {
  const valueOf = (of: object, key: string): unknown => {
    const value: unknown = Reflect.get(of, key);
    return value instanceof Color3
      ? constructed(
          'Color3',
          value.asArray().map((one) => Number(one.toFixed(4))),
        )
      : value;
  };
  const isOwn = (key: string): boolean =>
    !usual || literal(valueOf(owner, key)) !== literal(valueOf(usual, key));
  return Object.fromEntries(keys.filter(isOwn).map((key) => [key, valueOf(owner, key)]));
}

const assignments = (target: string, fields: Fields): string[] =>
  Object.values(fields).some((value) => value !== undefined) ? [assignment(target, fields)] : [];

async function pictureOf(texture: BaseTexture): Promise<Blob> {
  const file = await fileOf(texture);
  if (file) return new Blob([file.bytes as BlobPart], { type: file.mimeType });
  const { width, height, data: all } = await texelsOf(texture);
  const data = new Uint8ClampedArray(all.subarray(0, 4 * width * height));
  if (width * height <= MOST_PNG_TEXELS)
    return new Blob([encode({ width, height, data }) as BlobPart], { type: 'image/png' });
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')!.putImageData(new ImageData(data, width, height), 0, 0);
  return canvas.convertToBlob({ type: 'image/webp', quality: 0.95 });
}

async function textureIn(writer: Writer, material: Material, key: string): Promise<Expression | undefined> {
  const texture: BaseTexture = Reflect.get(material, key);
  const declare = async (name: string): Promise<string[]> => {
    const picture = await pictureOf(texture);
    const url = await writer.urlOf(`${name}.${picture.type.slice('image/'.length)}`, picture);
    const usual = { ...PLACEMENT, ...CENTER, ...SAMPLING };
    const fields = fieldsOf(texture, Object.keys(usual), usual);
    return [
      `const ${name} = new BABYLON.Texture(${url}, scene, false, false, ${texture.samplingMode});`,
      ...assignments(name, { ...fields, ...(!COLOR_TEXTURES.includes(key) && { gammaSpace: false }) }),
    ];
  };
  return writer.variable(texture, key, declare).catch(() => {
    writer.notes.add(`The texture “${texture.name}” is not 8-bit RGBA, and is left out.`);
    return undefined;
  });
}

/** The editor has a shader of its own that projects and fades a normal map. Without it, the surface's own normals serve. */
export function needsOwnShader(mesh: Mesh): boolean {
  const { triplanarTile, maskOf, base, maskGroups } = shadingOf.get(mesh) ?? {};
  return (triplanarTile ?? maskOf ?? base ?? maskGroups) !== undefined;
}

async function declareMaterial(
  writer: Writer,
  name: string,
  material: Material,
  dropsNormalMap: boolean,
): Promise<string[]> {
  const [type, Type] =
    material instanceof PBRMaterial ? ['PBRMaterial', PBRMaterial] : ['StandardMaterial', StandardMaterial];
  const head = `const ${name} = new BABYLON.${type}(${literal(material.name)}, scene);`;
  if (!(material instanceof Type)) {
    writer.notes.add(`The material “${material.name}” is neither PBR nor standard, and becomes a plain one.`);
    return [head];
  }
  const usual = new Type('', material.getScene());
  const fields = fieldsOf(material, PROPERTIES, usual);
  usual.dispose();
  const keys = TEXTURES.filter((key) => Reflect.get(material, key));
  for (const key of keys)
    if (key !== 'bumpTexture' || !dropsNormalMap) fields[key] = await textureIn(writer, material, key);

  const isOn = (feature?: Fields): unknown =>
    feature?.isEnabled || feature?.isRefractionEnabled || feature?.isTranslucencyEnabled;
  const lost = [
    ...Object.entries(FEATURES).flatMap(([key, label]) => (isOn(Reflect.get(material, key)) ? label : [])),
    ...material
      .getActiveTextures()
      .flatMap((texture) =>
        keys.some((key) => Reflect.get(material, key) === texture) ? [] : `texture “${texture.name}”`,
      ),
  ];
  if (lost.length > 0) writer.notes.add(`The material “${material.name}” lacks its ${lost.join(', ')}.`);
  return [head, ...assignments(name, fields)];
}

export function materialOf(writer: Writer, material: Material, dropsNormalMap: boolean): Promise<Expression> {
  return writer.variable(`material ${material.uniqueId} ${dropsNormalMap}`, 'material', async (name) => {
    if (!(material instanceof MultiMaterial)) return declareMaterial(writer, name, material, dropsNormalMap);
    const list: (Expression | null)[] = [];
    for (const one of material.subMaterials)
      list.push(one && (await materialOf(writer, one, dropsNormalMap)));
    return [
      `const ${name} = new BABYLON.MultiMaterial(${literal(material.name)}, scene);`,
      `${name}.subMaterials = ${literal(list)};`,
    ];
  });
}

export interface Repainting {
  maps: MapChoices;
  /** Whether the panel has moved the heights, scaled them, or given the mesh other UVs. */
  isMoved: boolean;
  isScaled: boolean;
  isRemapped: boolean;
  dropsNormalMap: boolean;
}

/** What the panel has done to the materials of a script's mesh, which the code calls `mesh`. */
export async function repaintLines(writer: Writer, mesh: Mesh, how: Repainting): Promise<string[]> {
  const following = shadingOf.get(mesh)?.following ?? [];
  const materials =
    mesh.material instanceof MultiMaterial
      ? mesh.material.subMaterials.map((one, index) => [`mesh.material.subMaterials[${index}]`, one] as const)
      : [['mesh.material', mesh.material] as const];
  const lines: string[] = [];
  for (const [target, material] of materials) {
    if (!(material instanceof PBRMaterial)) continue;
    const isFilled = (key: string): boolean =>
      (FILLED_BY[key] ?? []).some((slot) => setsFilling(how.maps, slot, material.name).length > 0);
    const isPainted = Object.keys(FILLED_BY).some(isFilled);
    const fields = isPainted ? fieldsOf(material, PAINT) : {};
    for (const key of TEXTURES) {
      const texture: BaseTexture | null = Reflect.get(material, key);
      if (!texture) fields[key] = isPainted && key in FILLED_BY ? null : undefined;
      else if (key === 'bumpTexture' && how.dropsNormalMap) fields[key] = null;
      else if (isFilled(key)) fields[key] = await textureIn(writer, material, key);
      else {
        const keys = !following.includes(texture)
          ? [how.isRemapped && 'coordinatesIndex']
          : [
              ...(how.isMoved || how.isRemapped ? Object.keys({ ...PLACEMENT, ...CENTER }) : []),
              key === 'bumpTexture' && (how.isMoved || how.isScaled || how.isRemapped) && 'level',
            ];
        lines.push(
          ...assignments(
            `${target}.${key}`,
            fieldsOf(
              texture,
              keys.filter((one) => one !== false),
            ),
          ),
        );
      }
    }
    lines.push(...assignments(target, fields));
  }
  return lines;
}
