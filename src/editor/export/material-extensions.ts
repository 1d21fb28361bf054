/** The layers of a PBR material as glTF's extensions. It undoes what Babylon's glTF loader does with them. */
import type { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import type { MaterialData, TextureData } from '../../model/model.ts';
import { normalChannels, rgb, rgba } from './channels.ts';
import type { Channels } from './textures.ts';

const DEFAULT_IOR = 1.5;

interface Target {
  add(channels: Channels): Promise<TextureData | undefined>;
  /** How much the mesh is enlarged on its way into the file. */
  scale: number;
  hasTangents: boolean;
}

export async function extensionsOf(
  material: PBRMaterial,
  { add, scale, hasTangents }: Target,
): Promise<MaterialData['extensions']> {
  if (material.unlit) return { KHR_materials_unlit: {} };
  const { subSurface, clearCoat, sheen, iridescence, anisotropy } = material;
  const extensions: MaterialData['extensions'] = {};

  if (material.emissiveIntensity !== 1)
    extensions.KHR_materials_emissive_strength = { emissiveStrength: material.emissiveIntensity };
  if (material.indexOfRefraction !== DEFAULT_IOR)
    extensions.KHR_materials_ior = { ior: material.indexOfRefraction };

  const specular = {
    specularFactor: material.metallicF0Factor,
    specularTexture: await add(rgba(material.metallicReflectanceTexture)),
    specularColorFactor: material.metallicReflectanceColor.asArray(),
    specularColorTexture: await add(rgb(material.reflectanceTexture)),
  };
  const isTinted = [specular.specularFactor, ...specular.specularColorFactor].some((value) => value !== 1);
  if (isTinted || specular.specularTexture || specular.specularColorTexture)
    extensions.KHR_materials_specular = specular;

  if (subSurface.isRefractionEnabled) {
    extensions.KHR_materials_transmission = {
      transmissionFactor: subSurface.refractionIntensity,
      transmissionTexture: await add(rgb(subSurface.refractionIntensityTexture)),
    };
  }
  if (subSurface.isRefractionEnabled && subSurface.maximumThickness > 0) {
    const distance = subSurface.tintColorAtDistance;
    extensions.KHR_materials_volume = {
      // A thickness is in the mesh's own space, and the node's transform goes into the vertices.
      thicknessFactor: subSurface.maximumThickness * scale,
      thicknessTexture: await add(rgb(subSurface.thicknessTexture)),
      attenuationColor: subSurface.tintColor.asArray(),
      attenuationDistance: distance > 0 && distance < Number.MAX_VALUE ? distance : undefined,
    };
    if (subSurface.isDispersionEnabled)
      extensions.KHR_materials_dispersion = { dispersion: subSurface.dispersion };
  }

  if (clearCoat.isEnabled) {
    const normal = await add(normalChannels(material, hasTangents, clearCoat.bumpTexture));
    const roughness = clearCoat.useRoughnessFromMainTexture ? clearCoat.texture : clearCoat.textureRoughness;
    extensions.KHR_materials_clearcoat = {
      clearcoatFactor: clearCoat.intensity,
      clearcoatTexture: await add(rgb(clearCoat.texture)),
      clearcoatRoughnessFactor: clearCoat.roughness,
      clearcoatRoughnessTexture: await add(rgb(roughness)),
      clearcoatNormalTexture: normal && { ...normal, scale: clearCoat.bumpTexture!.level },
    };
  }
  if (sheen.isEnabled) {
    const roughness = sheen.useRoughnessFromMainTexture ? sheen.texture : sheen.textureRoughness;
    extensions.KHR_materials_sheen = {
      sheenColorFactor: sheen.color.scale(sheen.intensity).asArray(),
      sheenColorTexture: await add(rgb(sheen.texture)),
      sheenRoughnessFactor: sheen.roughness ?? material.roughness ?? 0,
      sheenRoughnessTexture: await add(rgba(roughness)),
    };
  }
  if (iridescence.isEnabled) {
    extensions.KHR_materials_iridescence = {
      iridescenceFactor: iridescence.intensity,
      iridescenceTexture: await add(rgb(iridescence.texture)),
      iridescenceIor: iridescence.indexOfRefraction,
      // Without a texture, only the maximum counts.
      iridescenceThicknessMinimum: iridescence.thicknessTexture ? iridescence.minimumThickness : undefined,
      iridescenceThicknessMaximum: iridescence.maximumThickness,
      iridescenceThicknessTexture: await add(rgb(iridescence.thicknessTexture)),
    };
  }
  if (anisotropy.isEnabled) {
    extensions.KHR_materials_anisotropy = {
      anisotropyStrength: anisotropy.intensity,
      anisotropyRotation: anisotropy.angle,
      anisotropyTexture: await add(rgb(anisotropy.texture)),
    };
  }
  return Object.keys(extensions).length > 0 ? extensions : undefined;
}

/** What a material uses that no ratified extension describes, by its name in a message. */
export function featuresWithoutExtension(material: PBRMaterial): string[] {
  const { subSurface, clearCoat } = material;
  return [
    !material.isMetallicWorkflow() && 'specular-glossiness reflections',
    subSurface.isTranslucencyEnabled && 'diffuse transmission',
    subSurface.isScatteringEnabled && 'subsurface scattering',
    clearCoat.isEnabled && clearCoat.isTintEnabled && 'the tint of a clear coat',
    Boolean(material.baseDiffuseRoughness) && 'diffuse roughness',
    material.detailMap.isEnabled && 'detail maps',
    material.lightmapTexture && 'light maps',
  ].filter((name) => typeof name === 'string');
}
