import type { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { ParsedModel } from '../../model/geometry.ts';
import type { LoadedModel } from './loaded-model.ts';
import { parseMtl, type MtlMap, type MtlMaterial } from '../../io/read/mtl.ts';
import { baseName, findSideFile } from '../../io/read/side-files.ts';
import { checkTexture } from './texture-size.ts';

const CLAY = [0.42, 0.38, 0.33];
const SLOTS = {
  albedo: 'albedoTexture',
  emissive: 'emissiveTexture',
  opacity: 'opacityTexture',
  bump: 'bumpTexture',
  roughness: 'microSurfaceTexture',
  metallic: 'metallicTexture',
} as const;

/** Resolves to nothing if the browser cannot decode it. */
async function loadTexture(
  scene: Scene,
  file: File,
  { scale, offset }: MtlMap,
): Promise<Texture | undefined> {
  const buffer = await file.arrayBuffer();
  return new Promise((resolve) => {
    const texture: Texture = new Texture(`data:${crypto.randomUUID()}`, scene, {
      buffer,
      invertY: false,
      onLoad: () => resolve(texture),
      onError: () => resolve(void texture.dispose()),
    });
    texture.name = file.name;
    [texture.uScale, texture.vScale] = scale;
    // The mesh's v has been turned to run down.
    [texture.uOffset, texture.vOffset] = [offset[0], 1 - scale[1] - offset[1]];
  });
}

function createMaterial(scene: Scene, name: string, source: MtlMaterial, hasColors: boolean): PBRMaterial {
  const material = new PBRMaterial(name, scene);
  material.albedoColor = hasColors ? Color3.White() : Color3.FromArray(source.color ?? CLAY);
  material.emissiveColor = Color3.FromArray(source.emissive ?? [0, 0, 0]);
  material.alpha = source.alpha ?? 1;
  material.metallic = source.metallic ?? 0;
  material.roughness = source.roughness ?? 0.7;
  // These formats do not say which side shows, and scans are seldom closed.
  material.backFaceCulling = false;
  // As the glTF loader has it, for maps with green up.
  material.invertNormalMapX = true;
  return material;
}

function setTexture(
  material: PBRMaterial,
  slot: keyof typeof SLOTS,
  texture: Texture,
  isColorMap: boolean,
): void {
  material[SLOTS[slot]] = texture;
  texture.gammaSpace = slot === 'albedo' || slot === 'emissive';
  // Exporters write a factor beside a map that replaces it.
  if (slot === 'albedo' || slot === 'emissive') material[`${slot}Color`] = Color3.White();
  if (slot === 'roughness' || slot === 'metallic') material[slot] = 1;
  if (slot === 'metallic') material.useRoughnessFromMetallicTextureAlpha = false;
  if (slot === 'opacity') texture.getAlphaFromRGB = !isColorMap;
}

/** Adds a material for each of the model's groups to the container. */
export async function loadMaterials(
  container: AssetContainer,
  { geometry, materialNames = [''], materialLibraries = [], colorTexture }: ParsedModel,
  model: File,
  others: File[],
): Promise<Pick<LoadedModel, 'used' | 'missing' | 'omitted'>> {
  const [used, missing, omitted] = [new Set<File>(), new Set<string>(), new Set<string>()];
  const find = (path: string): File | undefined => {
    const file = findSideFile(path, model, others);
    if (file) used.add(file);
    else missing.add(baseName(path));
    return file;
  };
  const sources = new Map<string, MtlMaterial>();
  if (colorTexture)
    sources.set('', { maps: { albedo: { path: colorTexture, scale: [1, 1], offset: [0, 0] } } });
  for (const path of materialLibraries) {
    parseMtl((await find(path)?.text()) ?? '').forEach((source, name) => sources.set(name, source));
  }

  const hasWholeLibrary = materialLibraries.length > 0 && missing.size === 0;

  const textures = new Map<string, Texture | undefined>();
  for (const name of materialNames) {
    if (name && hasWholeLibrary && !sources.has(name)) omitted.add(`the material ${name} (not in its MTL)`);
    const source = sources.get(name) ?? { maps: {} };
    const material = createMaterial(
      container.scene,
      name || model.name,
      source,
      'color' in geometry.attributes,
    );
    container.materials.push(material);
    for (const [slot, map] of Object.entries(source.maps) as [keyof typeof SLOTS, MtlMap][]) {
      const file = find(map.path);
      if (file && !geometry.attributes.uv) omitted.add(`${file.name} (the model has no UVs)`);
      if (!file || !geometry.attributes.uv) continue;
      const key = JSON.stringify([slot, map]);
      if (!textures.has(key)) {
        await checkTexture(container.scene, file.name, file);
        textures.set(key, await loadTexture(container.scene, file, map));
        if (textures.get(key)) container.textures.push(textures.get(key)!);
      }
      const texture = textures.get(key);
      if (texture) setTexture(material, slot, texture, map.path === source.maps.albedo?.path);
      else omitted.add(`${file.name} (not a whole PNG, JPEG or WebP)`);
    }
  }
  return { used: [...used], missing: [...missing], omitted: [...omitted] };
}
