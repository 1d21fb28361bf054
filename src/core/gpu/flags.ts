/** WebGPU's flag values. Under Node, `GPUBufferUsage` and its kin are not globals unless the caller makes them so. */
export const BUFFER = {
  mapRead: 0x1,
  copySource: 0x4,
  copyTarget: 0x8,
  index: 0x10,
  vertex: 0x20,
  uniform: 0x40,
  storage: 0x80,
  indirect: 0x100,
  queryResolve: 0x200,
} as const;

export const TEXTURE = {
  copySource: 0x1,
  copyTarget: 0x2,
  sampled: 0x4,
  storage: 0x8,
  attachment: 0x10,
} as const;
export const COMPUTE_STAGE = 0x4;
export const MAP_READ = 0x1;

export const WORKGROUP_SIZE = 256;

/** The arguments of one `drawIndexedIndirect`. */
export const DRAW_BYTES = 20;

/** A batch hands out its output in chunks of this many triangles, or vertices. */
export const CHUNK_SIZE = 64;

/** The most lists that the instances of one mesh are sorted into. */
export const BUCKET_COUNT = 40;
