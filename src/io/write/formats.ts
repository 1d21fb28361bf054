/** What a file holds besides triangles. A `solid` holds nothing else, so it is welded into one mesh. */
export const formats = {
  glb: { label: 'GLB, with materials', mimeType: 'model/gltf-binary', holds: 'materials' },
  stl: { label: 'STL, binary', mimeType: 'model/stl', holds: 'solid' },
  obj: { label: 'OBJ, with normals and UVs', mimeType: 'model/obj', holds: 'attributes' },
  '3mf': { label: '3MF, for printing', mimeType: 'model/3mf', holds: 'solid' },
} as const;

/** Also the file's extension. */
export type Format = keyof typeof formats;

/** A file's bytes, in pieces, since one array might not hold them. */
export type Chunks = Uint8Array<ArrayBuffer>[];

/** Takes the share of the work that is done, from 0 to 1. */
export type OnProgress = (share: number) => void;
