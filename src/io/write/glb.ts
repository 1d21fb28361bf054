/** It lists the meshes' own arrays as the file's pieces. glTF-Transform's writer would hold several copies of them. */
import { identity } from '../../core/vector.ts';
import { attributeKeys, widths, type Model, type ModelMesh } from '../../model/model.ts';
import type { Chunks, OnProgress } from './formats.ts';
import { imageFile, materialsJson } from './glb-materials.ts';

const [FLOAT, UNSIGNED_INT] = [5126, 5125];
const [ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER] = [34962, 34963];
const [MAGIC, VERSION, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 2, 0x4e4f534a, 0x004e4942];

const semantics = {
  positions: 'POSITION',
  normals: 'NORMAL',
  uvs: 'TEXCOORD_0',
  colors: 'COLOR_0',
  tangents: 'TANGENT',
  uvs2: 'TEXCOORD_1',
};

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Chunks[number] =>
  new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);

const paddingAfter = (length: number): Chunks[number] => new Uint8Array(-length & 3);

function boundsOfAll(positions: Float32Array): object {
  const [min, max] = [Infinity, -Infinity].map((start) => [start, start, start]);
  for (let at = 0; at < positions.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      if (positions[at + axis] < min[axis]) min[axis] = positions[at + axis];
      if (positions[at + axis] > max[axis]) max[axis] = positions[at + axis];
    }
  }
  return { min, max };
}

/** The binary chunk, and the views and accessors into it. */
class Binary {
  readonly chunks: Chunks = [];
  readonly bufferViews: object[] = [];
  readonly accessors: object[] = [];
  byteLength = 0;

  addView(data: ArrayBufferView, target?: number): number {
    const [byteOffset, padding] = [this.byteLength, paddingAfter(data.byteLength)];
    this.chunks.push(bytesOf(data), padding);
    this.byteLength += data.byteLength + padding.length;
    return this.bufferViews.push({ buffer: 0, byteOffset, byteLength: data.byteLength, target }) - 1;
  }

  addAccessor(values: Float32Array | Uint32Array, width: number, bounds?: object): number {
    const accessor = {
      bufferView: this.addView(values, width === 1 ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER),
      componentType: width === 1 ? UNSIGNED_INT : FLOAT,
      type: width === 1 ? 'SCALAR' : `VEC${width}`,
      count: values.length / width,
    };
    return this.accessors.push({ ...accessor, ...bounds }) - 1;
  }
}

/** In a compact mesh, each group's vertices follow those of the one before. */
function primitivesOf(mesh: ModelMesh, binary: Binary): object[] {
  let [slot, end] = [0, 0];
  return mesh.groupSizes.flatMap((size, group) => {
    if (size === 0) return [];
    const indices = mesh.indices.subarray(slot, (slot += 3 * size));
    const first = end;
    for (let i = 0; i < indices.length; i++) if (indices[i] >= end) end = indices[i] + 1;
    const attributes: Record<string, number> = {};
    for (const key of attributeKeys) {
      const values = mesh[key]?.subarray(widths[key] * first, widths[key] * end);
      const bounds = key === 'positions' ? boundsOfAll(values!) : undefined;
      if (values) attributes[semantics[key]] = binary.addAccessor(values, widths[key], bounds);
    }
    const fromZero = first === 0 ? indices : indices.map((vertex) => vertex - first);
    return { attributes, indices: binary.addAccessor(fromZero, 1), material: mesh.materials[group] };
  });
}

/** Primitives that differ only in their indices. */
function sharingPrimitivesOf(mesh: ModelMesh, binary: Binary): object[] {
  const attributes: Record<string, number> = {};
  for (const key of attributeKeys) {
    const bounds = key === 'positions' ? boundsOfAll(mesh.positions) : undefined;
    if (mesh[key]) attributes[semantics[key]] = binary.addAccessor(mesh[key], widths[key], bounds);
  }
  let slot = 0;
  return mesh.groupSizes.flatMap((size, group) => {
    if (size === 0) return [];
    const indices = binary.addAccessor(mesh.indices.subarray(slot, (slot += 3 * size)), 1);
    return { attributes, indices, material: mesh.materials[group] };
  });
}

function nodeOf({ name, extras, fileFromObject }: ModelMesh, mesh: number): object {
  // glTF asks for the identity to be left out.
  const isMoved = fileFromObject?.some((value, at) => Math.abs(value - identity[at]) > 1e-7);
  return { name, mesh, ...(extras && { extras, matrix: isMoved ? fileFromObject : undefined }) };
}

/** Takes meshes that are compact, or that have extras. */
export function writeGlb(model: Model, onProgress: OnProgress): Chunks {
  const binary = new Binary();
  const meshes = model.meshes.map((mesh) => ({
    name: mesh.name,
    primitives: (mesh.extras ? sharingPrimitivesOf : primitivesOf)(mesh, binary),
  }));
  const images = model.images.map((image, index) => {
    onProgress((index + 1) / (model.images.length + 1));
    const { mimeType, bytes } = imageFile(image);
    return { mimeType, bufferView: binary.addView(bytes) };
  });
  const document = {
    asset: { version: '2.0', generator: 'babylon-tessellation' },
    scene: 0,
    scenes: [{ name: model.name, nodes: meshes.map((_, index) => index) }],
    nodes: model.meshes.map(nodeOf),
    meshes,
    ...materialsJson(model.materials, images),
    images,
    accessors: binary.accessors,
    bufferViews: binary.bufferViews,
    buffers: [{ byteLength: binary.byteLength }],
  };
  // glTF forbids empty lists.
  const text = JSON.stringify(document, (_, value) =>
    Array.isArray(value) && !value.length ? undefined : value,
  );
  const json = new TextEncoder().encode(text);
  const spaces = paddingAfter(json.length).fill(0x20);
  const jsonLength = json.length + spaces.length;
  return [
    bytesOf(Uint32Array.of(MAGIC, VERSION, 28 + jsonLength + binary.byteLength, jsonLength, JSON_CHUNK)),
    json,
    spaces,
    bytesOf(Uint32Array.of(binary.byteLength, BINARY_CHUNK)),
    ...binary.chunks,
  ];
}
