import type { Output, Result } from '../types.ts';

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

export function unpackVertices(bytes: ArrayBuffer): Omit<Result, 'indices'> {
  const { arrayStride, attributes } = vertexLayout;
  const count = bytes.byteLength / arrayStride;
  const unpack = (
    from: Float32Array | Int16Array,
    offset: number,
    width: number,
    unit: number,
  ): Float32Array => {
    const values = new Float32Array(width * count);
    for (let vertex = 0; vertex < count; vertex++) {
      const first = (vertex * arrayStride + offset) / from.BYTES_PER_ELEMENT;
      for (let k = 0; k < width; k++) values[width * vertex + k] = from[first + k] / unit;
    }
    return values;
  };
  return {
    positions: unpack(new Float32Array(bytes), attributes.position.offset, 3, 1),
    normals: unpack(new Int16Array(bytes), attributes.normal.offset, 3, 32_767),
    uvs: unpack(new Float32Array(bytes), attributes.uv.offset, 2, 1),
  };
}
