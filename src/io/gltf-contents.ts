/** Reads a glTF's JSON ahead of the loader, to say plainly what is wrong with it or missing. */

interface GltfJson {
  asset?: unknown;
  extensionsRequired?: string[];
  buffers?: { uri?: string }[];
  images?: { uri?: string }[];
  textures?: { source?: number }[];
}

/** Files by the URI that the model gives them. */
export type SideFiles = Map<string, File>;

export interface GltfContents {
  /** The model, less its references to missing textures. */
  file: File;
  sideFiles: SideFiles;
  missing: string[];
}

const GLB = { magic: 0x46546c67, length: 8, jsonLength: 12, json: 20 };

async function readJsonText(model: File): Promise<{ text: string; binary: boolean }> {
  const header = new DataView(await model.slice(0, GLB.json).arrayBuffer());
  const binary = header.byteLength === GLB.json && header.getUint32(0, true) === GLB.magic;
  if (!binary) return { text: await model.text(), binary };
  if (header.getUint32(GLB.length, true) > model.size) throw new Error('it is cut short. Copy it again.');
  return {
    text: await model.slice(GLB.json, GLB.json + header.getUint32(GLB.jsonLength, true)).text(),
    binary,
  };
}

function parse(text: string): GltfJson {
  try {
    const json = JSON.parse(text) as GltfJson;
    if (json.asset) return json;
  } catch {
    // Bad JSON and JSON of another kind get the same message.
  }
  throw new Error('it is not a glTF file. Export it again as glTF 2.0.');
}

function fileName(uri: string): string {
  const name = uri.split(/[/\\]/).at(-1)!;
  try {
    return decodeURIComponent(name);
  } catch {
    // Some exporters leave a % unescaped.
    return name;
  }
}

const outsideUris = (items: { uri?: string }[] = []): string[] =>
  items.flatMap(({ uri }) => (uri && !uri.startsWith('data:') ? [uri] : []));

export async function inspectGltf(model: File, others: File[]): Promise<GltfContents> {
  const { text, binary } = await readJsonText(model);
  const json = parse(text);
  if (json.extensionsRequired?.includes('KHR_texture_basisu')) {
    throw new Error('KTX2 textures are not supported. Export it with PNG, JPEG or WebP textures.');
  }

  const [buffers, images] = [outsideUris(json.buffers), outsideUris(json.images)];
  const sideFiles: SideFiles = new Map();
  for (const uri of [...buffers, ...images]) {
    const file = others.find(({ name }) => name.toLowerCase() === fileName(uri).toLowerCase());
    if (file) sideFiles.set(uri, file);
  }

  const needed = (binary ? [...buffers, ...images] : buffers).find((uri) => !sideFiles.has(uri));
  if (needed) throw new Error(`it needs ${fileName(needed)}. Open them together, or drop their folder.`);

  const missing = images.filter((uri) => !sideFiles.has(uri));
  const file = missing.length > 0 ? new File([withoutImages(json, missing)], model.name) : model;
  return { file, sideFiles, missing: missing.map(fileName) };
}

function withoutImages(json: GltfJson, uris: string[]): string {
  const isMissing = (texture: number): boolean =>
    uris.includes(json.images?.[json.textures?.[texture]?.source ?? -1]?.uri ?? '');
  // Every material slot, those of extensions too, is named like `normalTexture`.
  return JSON.stringify(json, (key, value) =>
    key.endsWith('Texture') && isMissing(value?.index) ? undefined : value,
  );
}
