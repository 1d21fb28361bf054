/** Reads a glTF's JSON ahead of a loader, to say plainly what is wrong with it or missing. */
import { mapTextures } from '../../model/model.ts';
import { checkNodes, checkRanges, countTriangles, parseGltfJson, type GltfJson } from './gltf-json.ts';
import { checkTriangles } from '../limits.ts';
import { baseName, findSideFile } from './side-files.ts';

/** Files by the URI that the model gives them. */
type SideFiles = Map<string, File>;

/** Whether the loader reads an extension. */
type IsSupported = (extension: string) => boolean;

export interface GltfContents {
  /** Less its cameras, and its references to missing textures. */
  json: GltfJson;
  /** What follows a GLB's JSON. */
  chunks: Blob;
  buffers: Blob[];
  images: { name: string; contents: Blob }[];
  sideFiles: SideFiles;
  used: File[];
  missing: string[];
  /** What the model holds that is not to be loaded. */
  omitted: string[];
}

const GLB = { magic: 0x46546c67, jsonType: 0x4e4f534a, length: 8, jsonLength: 12, json: 20, chunkHeader: 8 };

/** These would light a scene, run a script or swap meshes after loading. Each has its name in a message. */
export const IGNORED_EXTENSIONS = new Map([
  ['KHR_lights_punctual', 'its lights'],
  ['EXT_lights_area', 'its lights'],
  ['EXT_lights_ies', 'its lights'],
  ['EXT_lights_image_based', 'its lights'],
  ['KHR_interactivity', 'its interactive behaviour'],
  ['KHR_materials_variants', 'its material variants'],
  ['KHR_texture_basisu', 'its KTX2 textures'],
  ['MSFT_audio_emitter', 'its sounds'],
  ['MSFT_lod', 'its lower levels of detail'],
]);

/** `chunks` is what follows a GLB's JSON. */
async function split(model: File): Promise<{ text: string; chunks: Blob }> {
  const header = new DataView(await model.slice(0, GLB.json).arrayBuffer());
  const binary = header.byteLength === GLB.json && header.getUint32(0, true) === GLB.magic;
  if (!binary) return { text: await model.text(), chunks: new Blob() };
  const [length, end] = [
    header.getUint32(GLB.length, true),
    GLB.json + header.getUint32(GLB.jsonLength, true),
  ];
  if (length > model.size) throw new Error('it is cut short. Copy it again.');
  return { text: await model.slice(GLB.json, end).text(), chunks: model.slice(end, length) };
}

/** The contents as a GLB, which may still refer to side files. */
export function asGlb({ json: document, chunks }: GltfContents): Blob {
  const json = new Blob([JSON.stringify(document)]);
  const padding = ' '.repeat(-json.size & 3);
  const length = json.size + padding.length;
  const header = Uint32Array.of(GLB.magic, 2, GLB.json + length + chunks.size, length, GLB.jsonType);
  return new Blob([header, json, padding, chunks]);
}

function pathIn(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    // Some exporters leave a % unescaped.
    return uri;
  }
}

const isEmbedded = (uri: string): boolean => uri.startsWith('data:');

const outsideUris = (items: { uri?: string }[] = []): string[] =>
  items.flatMap(({ uri }) => (uri && !isEmbedded(uri) ? [uri] : []));

/** The data of each buffer and image, by its URI. A GLB's own buffer has none. */
type Resources = Map<string | undefined, Blob>;

async function resourcesOf(json: GltfJson, chunks: Blob, sideFiles: SideFiles): Promise<Resources> {
  const resources: Resources = new Map(sideFiles);
  resources.set(undefined, chunks.slice(GLB.chunkHeader));
  for (const { uri } of [...(json.buffers ?? []), ...(json.images ?? [])]) {
    if (!uri || !isEmbedded(uri)) continue;
    const response = await fetch(uri).catch((cause: unknown) => {
      throw new Error('the data embedded in it is damaged. Copy it again.', { cause });
    });
    resources.set(uri, await response.blob());
  }
  return resources;
}

function imagesOf(json: GltfJson, resources: Resources, sideFiles: SideFiles): GltfContents['images'] {
  return (json.images ?? []).map(({ name, uri, bufferView }, index) => {
    const view = json.bufferViews?.[bufferView ?? -1];
    const whole = resources.get(uri ?? json.buffers?.[view?.buffer ?? -1]?.uri) ?? new Blob();
    const contents = view ? whole.slice(view.byteOffset).slice(0, view.byteLength) : whole;
    return { name: sideFiles.get(uri ?? '')?.name ?? name ?? `number ${index + 1}`, contents };
  });
}

/** The images that a texture may use. An extension's comes last. */
export function sourcesOf(json: GltfJson, index: number): number[] {
  const texture = json.textures?.[index];
  return [texture, ...Object.values(texture?.extensions ?? {})].flatMap((entry) => entry?.source ?? []);
}

/** The JSON that a loader is given. */
function jsonToLoad(json: GltfJson, missingUris: string[]): GltfJson {
  const isMissing = (index: number): boolean =>
    sourcesOf(json, index).some((source) => missingUris.includes(json.images?.[source]?.uri ?? ''));
  const loaded = {
    ...json,
    extensionsRequired: json.extensionsRequired?.filter((name) => !IGNORED_EXTENSIONS.has(name)),
    // Babylon mirrors a camera's node, and with it any mesh on or under that.
    nodes: json.nodes?.map((node) => ({ ...node, camera: undefined })),
  };
  const materials = json.materials?.map((material) =>
    mapTextures(material, (texture: { index: number }) => (isMissing(texture.index) ? undefined : texture)),
  );
  return { ...loaded, materials } as GltfJson;
}

function omittedFrom(
  { extensionsUsed = [], nodes = [], scenes = [] }: GltfJson,
  isSupported: IsSupported,
): string[] {
  const names = extensionsUsed.flatMap(
    (name) => IGNORED_EXTENSIONS.get(name) ?? (isSupported(name) ? [] : `its ${name} data`),
  );
  if (nodes.some(({ camera }) => camera !== undefined)) names.push('its cameras');
  if (scenes.length > 1) names.push('its other scenes');
  return [...new Set(names)];
}

/** The paths of its side files, as it gives them. */
export async function gltfReferences(model: File): Promise<string[]> {
  const json = parseGltfJson((await split(model)).text);
  return [...outsideUris(json.buffers), ...outsideUris(json.images)].map(pathIn);
}

export async function inspectGltf(
  model: File,
  others: File[],
  isSupported: IsSupported,
): Promise<GltfContents> {
  const { text, chunks } = await split(model);
  const json = parseGltfJson(text);
  if (json.extensionsRequired?.includes('KHR_texture_basisu')) {
    throw new Error('KTX2 textures are not supported. Export it with PNG, JPEG or WebP textures.');
  }
  const unknown = json.extensionsRequired?.find(
    (name) => !IGNORED_EXTENSIONS.has(name) && !isSupported(name),
  );
  if (unknown)
    throw new Error(`it requires the extension ${unknown}, which is not supported. Export it without.`);
  checkTriangles(countTriangles(json));
  checkNodes(json);

  const sideFiles: SideFiles = new Map();
  for (const uri of [...outsideUris(json.buffers), ...outsideUris(json.images)]) {
    const file = findSideFile(pathIn(uri), model, others);
    if (file) sideFiles.set(uri, file);
  }
  for (const { uri, byteLength } of json.buffers ?? []) {
    if (!uri || isEmbedded(uri)) continue;
    const file = sideFiles.get(uri);
    if (!file)
      throw new Error(`it needs ${baseName(pathIn(uri))}. Open them together, or drop their folder.`);
    if (file.size < byteLength) throw new Error(`${file.name} is cut short. Copy it again.`);
  }

  const missing = outsideUris(json.images).filter((uri) => !sideFiles.has(uri));
  const resources = await resourcesOf(json, chunks, sideFiles);
  const buffers = (json.buffers ?? []).map(({ uri }) => resources.get(uri || undefined)!);
  checkRanges(
    json,
    buffers.map(({ size }) => size),
  );
  return {
    json: jsonToLoad(json, missing),
    chunks,
    buffers,
    images: imagesOf(json, resources, sideFiles),
    sideFiles,
    used: [...new Set(sideFiles.values())],
    missing: [...new Set(missing.map((uri) => baseName(pathIn(uri))))],
    omitted: omittedFrom(json, isSupported),
  };
}
