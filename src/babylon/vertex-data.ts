import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Result } from '../core/types.ts';

type ArrayName = 'positions' | 'normals' | 'uvs' | 'colors' | 'tangents' | 'uvs2';

/** By Babylon's kinds of vertex buffer. */
export const arrayNames: Record<string, ArrayName | undefined> = {
  position: 'positions',
  normal: 'normals',
  uv: 'uvs',
  color: 'colors',
  tangent: 'tangents',
  uv2: 'uvs2',
};

export const vertexDataOf = ({
  positions,
  normals,
  uvs,
  indices,
  lines,
  colors,
  tangents,
  uvs2,
}: Result): VertexData =>
  Object.assign(new VertexData(), {
    positions,
    normals,
    uvs,
    indices: lines ?? indices,
    colors,
    tangents,
    uvs2,
  });
