/** Serializers and exporters save a source as the ordinary mesh that it is. This adds its settings to what they write. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { EncodeArrayBufferToBase64 } from '@babylonjs/core/Misc/stringTools.js';
import { withMaps } from '../../core/settings/maps.ts';
import { revisionOf } from '../../core/heightfield/changes.ts';
import { onCpu } from '../../core/heightfield/gpu-map.ts';
import { isTexture } from '../../core/settings/resolve.ts';
import type { HeightMap } from '../../core/types.ts';
import type { Drawing, Shared } from './drawing.ts';

/** The name of the settings in a mesh's metadata, and in a glTF node's extras. */
export const SAVED_KEY = 'babylonTessellation';

export interface Saved {
  version: 1;
  /** As given, but each map is a `SavedMap`, `factors` are base 64 and a hook program is its source. */
  settings: Record<string, Record<string, unknown>>;
  quads?: boolean | number[];
  faceSizes?: number[];
  creases?: { edges: number[]; sharpness: number[] };
  /** In base 64, where the glTF exporter would drop them. */
  uvs?: string;
  /** Says that the node's primitives are the groups of one mesh, and differ only in their indices. */
  sharesVertices?: boolean;
  /** The world matrix for which the settings' world lengths and places hold. */
  world?: number[];
}

export interface SavedMap {
  /** Equal for equal maps. */
  id: string;
  width: number;
  height: number;
  /** 32-bit floats in base 64. Absent where an earlier mesh of the file holds them. */
  data?: string;
  /** In place of `data`, from `packFloats`. */
  packed?: string;
}

// A file repeats its maps up to this size, so that each mesh stands alone. Past it, a map is written only once.
const REPEATED_BYTES = 2 ** 24;

const encode = (values: ArrayLike<number>): string => EncodeArrayBufferToBase64(Float32Array.from(values));

const ids = new WeakMap<HeightMap, { id: string; revision: number }>();

export function idOf(map: HeightMap): string {
  const revision = revisionOf(map);
  if (ids.get(map)?.revision !== revision) {
    const hash = new Uint32Array(Float32Array.from(map.data).buffer).reduce(
      (hash, bits) => Math.imul(hash ^ bits, 0x01000193) ^ (hash >>> 15),
      1,
    );
    ids.set(map, { id: `${map.width}x${map.height}-${(hash >>> 0).toString(16)}`, revision });
  }
  return ids.get(map)!.id;
}

/** The file that is being written. One is written in a single task, and has each mesh once. */
let file: { meshes: Set<Mesh>; maps: Set<HeightMap>; bytes: number } | undefined;

function saveInFile(map: HeightMap): SavedMap {
  const { width, height, data } = map;
  const isLeftOut = file!.maps.has(map) && file!.bytes + 4 * data.length > REPEATED_BYTES;
  file!.maps.add(map);
  if (!isLeftOut) file!.bytes += 4 * data.length;
  return { id: idOf(map), width, height, ...(!isLeftOut && { data: encode(data) }) };
}

export function save(drawing: Drawing, saveMap: (map: HeightMap) => object = saveInFile): Saved {
  if (!file || file.meshes.has(drawing.mesh)) {
    file = { meshes: new Set(), maps: new Set(), bytes: 0 };
    queueMicrotask(() => (file = undefined));
  }
  file.meshes.add(drawing.mesh);
  const { shared } = drawing;
  const { options } = shared;
  // A texture is saved as the heights that were last read back from it.
  const settings = withMaps(shared.withTextureMaps(shared.settings), onCpu);
  const { density, stamp, hooks } = settings;
  const isOnGpu = stamp && isTexture(stamp.map);
  if (isOnGpu) drawing.warn('is saved without its trail or stamp, which only the GPU holds');
  const plain = withMaps({ ...settings, stamp: isOnGpu ? undefined : stamp }, saveMap);
  const saved = {
    ...plain,
    density: density.mode === 'perPatch' ? { ...density, factors: encode(density.factors) } : density,
    hooks: hooks && { ...plain.hooks, program: hooks.program.source },
  };
  const quads = typeof options?.quads === 'object' ? Array.from(options.quads) : options?.quads;
  const { faceSizes, creases } = options ?? {};
  return {
    version: 1,
    settings: saved as unknown as Saved['settings'],
    quads,
    faceSizes: faceSizes && Array.from(faceSizes),
    creases: creases && { edges: [...creases.edges], sharpness: [...creases.sharpness] },
  };
}

type Metadata = { gltf?: { extras?: Record<string, unknown> } };

function isExtensible(metadata: unknown, drawing: Drawing): metadata is Metadata | null | undefined {
  const isPlain =
    metadata === null ||
    metadata === undefined ||
    (typeof metadata === 'object' && !Array.isArray(metadata) && Object.isExtensible(metadata));
  if (!isPlain)
    drawing.warn('is saved without its settings, since its metadata is not an object that can hold them');
  return isPlain;
}

export function addToMetadata(serialized: { metadata?: unknown }, drawing: Drawing): void {
  if (!isExtensible(serialized.metadata, drawing)) return;
  const { gltf } = serialized.metadata ?? {};
  const extras =
    gltf?.extras && Object.fromEntries(Object.entries(gltf.extras).filter(([key]) => key !== SAVED_KEY));
  const hasOwnGltf = Object.keys(serialized.metadata ?? {}).includes('gltf');
  serialized.metadata = {
    ...serialized.metadata,
    ...(hasOwnGltf && { gltf: { ...gltf, extras } }),
    [SAVED_KEY]: save(drawing),
  };
}

/** It becomes the settings only when a file is written. */
class Stamp {
  readonly #drawing: Drawing;

  constructor(drawing: Drawing) {
    this.#drawing = drawing;
  }

  isFor(shared: Shared): boolean {
    return this.#drawing.shared === shared;
  }

  toJSON(): Saved {
    const drawing = this.#drawing;
    const { uvs } = drawing.geometry.data;
    // The exporter keeps only the UVs that a material's textures use.
    const isTextured = drawing.mesh.subMeshes.every(
      (subMesh) => subMesh.getMaterial()?.getActiveTextures().length,
    );
    return { ...save(drawing), ...(uvs && !isTextured && { uvs: encode(uvs) }) };
  }
}

/** Babylon's glTF exporter writes `metadata.gltf.extras`. Where that is ours alone, it is not enumerable. */
export function stampForExport(drawing: Drawing): void {
  const { mesh, shared } = drawing;
  const old: unknown = mesh.metadata?.gltf?.extras?.[SAVED_KEY];
  if ((old instanceof Stamp && old.isFor(shared)) || !isExtensible(mesh.metadata, drawing)) return;
  const { gltf } = mesh.metadata ?? {};
  const enumerable = Object.keys(mesh.metadata ?? {}).includes('gltf');
  // A clone shares its original's metadata, and may have other settings.
  const metadata =
    old instanceof Stamp
      ? Object.assign(Object.create(Object.getPrototypeOf(mesh.metadata)), mesh.metadata)
      : (mesh.metadata ?? {});
  const value = { ...gltf, extras: { ...gltf?.extras, [SAVED_KEY]: new Stamp(drawing) } };
  mesh.metadata = Object.defineProperty(metadata, 'gltf', {
    value,
    enumerable,
    configurable: true,
    writable: true,
  });
}

export function removeFromExport(mesh: Mesh, shared: Shared): void {
  const extras = mesh.metadata?.gltf?.extras;
  if (extras?.[SAVED_KEY] instanceof Stamp && extras[SAVED_KEY].isFor(shared)) delete extras[SAVED_KEY];
}
