/** Reads a glTF's JSON ahead of the loader, to say plainly what is wrong with it or missing. */
import { checkTriangles } from './limits.ts';
import { baseName, findSideFile } from './models/side-files.ts';

interface GltfJson {
  asset?: { version?: string };
  extensionsRequired?: string[];
  buffers?: { uri?: string; byteLength: number }[];
  bufferViews?: { buffer: number; byteOffset?: number; byteLength: number }[];
  accessors?: { count: number }[];
  images?: { name?: string; uri?: string; bufferView?: number }[];
  textures?: { source?: number; extensions?: Record<string, { source?: number }> }[];
  nodes?: { mesh?: number; extensions?: Record<string, unknown> }[];
  meshes?: { primitives: { mode?: number; indices?: number; attributes: { POSITION?: number } }[] }[];
}

/** Files by the URI that the model gives them. */
type SideFiles = Map<string, File>;

export interface GltfContents {
  /** The model as a GLB, less its references to missing textures. */
  glb: Blob;
  sideFiles: SideFiles;
  missing: string[];
  images: { name: string; contents: Blob }[];
  /** The name of each texture's image. */
  imageOfTexture: (string | undefined)[];
  hasInstances: boolean;
}

const GLB = { magic: 0x46546c67, jsonType: 0x4e4f534a, length: 8, jsonLength: 12, json: 20, chunkHeader: 8 };
const MODE = { triangles: 4 };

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

function join(text: string, chunks: Blob): Blob {
  const json = new Blob([text]);
  const padding = ' '.repeat(-json.size & 3);
  const length = json.size + padding.length;
  const header = Uint32Array.of(GLB.magic, 2, GLB.json + length + chunks.size, length, GLB.jsonType);
  return new Blob([header, json, padding, chunks]);
}

function parse(text: string): GltfJson {
  try {
    const json = JSON.parse(text) as GltfJson;
    if (json.asset?.version?.startsWith('2')) return json;
  } catch {
    // Bad JSON and JSON of another kind get the same message.
  }
  throw new Error('it is cut short, or not glTF 2.0. Export it again.');
}

function pathIn(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    // Some exporters leave a % unescaped.
    return uri;
  }
}

function countTriangles({ nodes = [], meshes = [], accessors = [] }: GltfJson): number {
  const primitives = nodes.flatMap(({ mesh }) => meshes[mesh ?? -1]?.primitives ?? []);
  return primitives.reduce((sum, { mode = MODE.triangles, indices, attributes }) => {
    const count = accessors[indices ?? attributes?.POSITION ?? -1]?.count ?? 0;
    if (mode < MODE.triangles) return sum;
    return sum + (mode === MODE.triangles ? Math.floor(count / 3) : Math.max(count - 2, 0));
  }, 0);
}

const isEmbedded = (uri: string): boolean => uri.startsWith('data:');

const outsideUris = (items: { uri?: string }[] = []): string[] =>
  items.flatMap(({ uri }) => (uri && !isEmbedded(uri) ? [uri] : []));

async function imagesOf(json: GltfJson, chunks: Blob, sideFiles: SideFiles): Promise<GltfContents['images']> {
  const blobs = new Map<string, Blob>(sideFiles);
  const blobAt = async (uri: string): Promise<Blob> => {
    if (isEmbedded(uri) && !blobs.has(uri)) blobs.set(uri, await (await fetch(uri)).blob());
    return blobs.get(uri) ?? new Blob();
  };
  const images: GltfContents['images'] = [];
  for (const [index, { name, uri, bufferView }] of (json.images ?? []).entries()) {
    const view = json.bufferViews?.[bufferView ?? -1];
    const source = uri ?? json.buffers?.[view?.buffer ?? -1]?.uri;
    const whole = source ? await blobAt(source) : chunks.slice(GLB.chunkHeader);
    const contents = view ? whole.slice(view.byteOffset).slice(0, view.byteLength) : whole;
    images.push({ name: sideFiles.get(uri ?? '')?.name ?? name ?? `number ${index + 1}`, contents });
  }
  return images;
}

/** The images that a texture may use. An extension's comes last. */
function sourcesOf(json: GltfJson, index: number): number[] {
  const texture = json.textures?.[index];
  return [texture, ...Object.values(texture?.extensions ?? {})].flatMap((entry) => entry?.source ?? []);
}

function withoutImages(json: GltfJson, uris: string[]): string {
  const isMissing = (index: number): boolean =>
    sourcesOf(json, index).some((source) => uris.includes(json.images?.[source]?.uri ?? ''));
  // Every material slot, those of extensions too, is named like `normalTexture`.
  return JSON.stringify(json, (key, value) =>
    key.endsWith('Texture') && isMissing(value?.index) ? undefined : value,
  );
}

export async function inspectGltf(model: File, others: File[]): Promise<GltfContents> {
  const { text, chunks } = await split(model);
  const json = parse(text);
  if (json.extensionsRequired?.includes('KHR_texture_basisu')) {
    throw new Error('KTX2 textures are not supported. Export it with PNG, JPEG or WebP textures.');
  }
  checkTriangles(countTriangles(json));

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
  const images = await imagesOf(json, chunks, sideFiles);
  return {
    glb: join(missing.length > 0 ? withoutImages(json, missing) : text, chunks),
    sideFiles,
    missing: [...new Set(missing.map((uri) => baseName(pathIn(uri))))],
    images,
    imageOfTexture: (json.textures ?? []).map((_, index) => images[sourcesOf(json, index).at(-1)!]?.name),
    hasInstances: json.nodes?.some(({ extensions }) => extensions?.EXT_mesh_gpu_instancing) ?? false,
  };
}
