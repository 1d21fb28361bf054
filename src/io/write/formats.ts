/** What a file holds besides triangles. A `solid` holds nothing else, so it is welded into one mesh. */
export const formats = {
  glb: { label: 'GLB, with materials', mimeType: 'model/gltf-binary', holds: 'materials' },
  stl: { label: 'STL, binary', mimeType: 'model/stl', holds: 'solid' },
  obj: { label: 'OBJ, with normals and UVs', mimeType: 'model/obj', holds: 'attributes' },
  '3mf': { label: '3MF, for printing', mimeType: 'model/3mf', holds: 'solid' },
} as const;

/** Also the file's extension. */
export type Format = keyof typeof formats;
