import type { ExtraKey } from '../mesh/extras.ts';
import type { MeshData, Output, Result } from '../types.ts';

interface Attribute {
  format: GPUVertexFormat;
  offset: number;
}

/** As `packVertex` in shaders/mesh.wgsl writes it. */
export const vertexLayout: Output['layout'] = {
  arrayStride: 32,
  attributes: {
    position: { format: 'float32x3', offset: 0 },
    detail: { format: 'unorm16x2', offset: 12 },
    normal: { format: 'snorm16x4', offset: 16 },
    uv: { format: 'float32x2', offset: 24 },
  },
};

/** As `packExtras` writes them. */
export const EXTRAS_BYTES = 24;
const extras: Record<ExtraKey, { name: string; width: number; attribute: Attribute }> = {
  colors: { name: 'color', width: 4, attribute: { format: 'unorm16x4', offset: 0 } },
  tangents: { name: 'tangent', width: 4, attribute: { format: 'snorm16x4', offset: 8 } },
  uvs2: { name: 'uv2', width: 2, attribute: { format: 'float32x2', offset: 16 } },
};

export function extrasLayout(keys: ExtraKey[]): Omit<NonNullable<Output['extras']>, 'buffer'> | undefined {
  const attributes = Object.fromEntries(keys.map((key) => [extras[key].name, extras[key].attribute]));
  return keys.length > 0 ? { arrayStride: EXTRAS_BYTES, attributes } : undefined;
}

function unpack(
  bytes: ArrayBuffer,
  stride: number,
  { format, offset }: Attribute,
  width: number,
): Float32Array {
  const [from, unit] = format.startsWith('float')
    ? [new Float32Array(bytes), 1]
    : format.startsWith('snorm')
      ? [new Int16Array(bytes), 32_767]
      : [new Uint16Array(bytes), 65_535];
  const count = bytes.byteLength / stride;
  const values = new Float32Array(width * count);
  for (let vertex = 0; vertex < count; vertex++) {
    const first = (vertex * stride + offset) / from.BYTES_PER_ELEMENT;
    for (let k = 0; k < width; k++) values[width * vertex + k] = from[first + k] / unit;
  }
  return values;
}

export function unpackVertices(bytes: ArrayBuffer): Omit<Result, 'indices'> {
  const { arrayStride, attributes } = vertexLayout;
  return {
    positions: unpack(bytes, arrayStride, attributes.position, 3),
    normals: unpack(bytes, arrayStride, attributes.normal, 3),
    uvs: unpack(bytes, arrayStride, attributes.uv, 2),
  };
}

export const unpackExtras = (bytes: ArrayBuffer, keys: ExtraKey[]): Pick<MeshData, ExtraKey> =>
  Object.fromEntries(
    keys.map((key) => [key, unpack(bytes, EXTRAS_BYTES, extras[key].attribute, extras[key].width)]),
  );
