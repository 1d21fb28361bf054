import type { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { needsDecoder } from '../../io/file-roles.ts';
import {
  unreadableMap,
  type FoundMap,
  type FoundMaterial,
  type MapSlot,
} from '../../io/read/mesh-materials.ts';
import { pathOf } from '../../io/read/side-files.ts';
import { checkTexture } from './loaded-model.ts';
import type { Tasks } from './tasks.ts';

const SLOTS = {
  albedo: 'albedoTexture',
  emissive: 'emissiveTexture',
  opacity: 'opacityTexture',
  bump: 'bumpTexture',
  roughness: 'microSurfaceTexture',
  metallic: 'metallicTexture',
} as const;

async function decodeInBrowser(scene: Scene, file: File): Promise<Texture | undefined> {
  const buffer = await file.arrayBuffer();
  return new Promise((resolve) => {
    const texture: Texture = new Texture(`data:${crypto.randomUUID()}`, scene, {
      buffer,
      invertY: false,
      onLoad: () => resolve(texture),
      onError: () => resolve(void texture.dispose()),
    });
  });
}

async function decodeInWorker(scene: Scene, file: File, tasks: Tasks): Promise<Texture | undefined> {
  const texels = await tasks
    .texelsOf(file, scene.getEngine().getCaps().maxTextureSize)
    .catch(() => undefined);
  if (!texels) return undefined;
  const texture = RawTexture.CreateRGBATexture(texels.data, texels.width, texels.height, scene);
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  return texture;
}

/** Resolves to nothing if it cannot be decoded. */
async function loadTexture(
  scene: Scene,
  { file, scale, offset }: FoundMap,
  tasks: Tasks,
): Promise<Texture | undefined> {
  const decode = needsDecoder(file) ? decodeInWorker : decodeInBrowser;
  const texture = await decode(scene, file, tasks);
  if (!texture) return undefined;
  texture.name = file.name;
  [texture.uScale, texture.vScale] = scale;
  [texture.uOffset, texture.vOffset] = offset;
  return texture;
}

function createMaterial(scene: Scene, source: FoundMaterial): PBRMaterial {
  const material = new PBRMaterial(source.name, scene);
  material.albedoColor = Color3.FromArray(source.color);
  material.emissiveColor = Color3.FromArray(source.emissive);
  material.alpha = source.alpha;
  material.metallic = source.metallic;
  material.roughness = source.roughness;
  // These formats do not say which side shows, and scans are seldom closed.
  material.backFaceCulling = false;
  // As the glTF loader has it, for maps with green up.
  material.invertNormalMapX = true;
  return material;
}

function setTexture(material: PBRMaterial, slot: MapSlot, texture: Texture, isColorMap: boolean): void {
  material[SLOTS[slot]] = texture;
  texture.gammaSpace = slot === 'albedo' || slot === 'emissive';
  // Exporters write a factor beside a map that replaces it.
  if (slot === 'albedo' || slot === 'emissive') material[`${slot}Color`] = Color3.White();
  if (slot === 'roughness' || slot === 'metallic') material[slot] = 1;
  if (slot === 'metallic') material.useRoughnessFromMetallicTextureAlpha = false;
  if (slot === 'opacity') texture.getAlphaFromRGB = !isColorMap;
}

/** Adds the materials and their textures to the container. Returns the maps that could not be decoded. */
export async function addMaterials(
  container: AssetContainer,
  sources: FoundMaterial[],
  tasks: Tasks,
): Promise<string[]> {
  const { scene } = container;
  const [textures, omitted] = [new Map<string, Texture | undefined>(), new Set<string>()];
  for (const source of sources) {
    const material = createMaterial(scene, source);
    container.materials.push(material);
    for (const [slot, map] of Object.entries(source.maps) as [MapSlot, FoundMap][]) {
      const key = JSON.stringify([slot, pathOf(map.file), map.scale, map.offset]);
      if (!textures.has(key)) {
        await checkTexture(scene, map.file.name, map.file);
        textures.set(key, await loadTexture(scene, map, tasks));
        if (textures.get(key)) container.textures.push(textures.get(key)!);
      }
      const texture = textures.get(key);
      if (texture) setTexture(material, slot, texture, map.file === source.maps.albedo?.file);
      else omitted.add(unreadableMap(map.file));
    }
  }
  return [...omitted];
}
