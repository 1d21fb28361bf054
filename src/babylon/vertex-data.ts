import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Result } from '../core/types.ts';

export const vertexDataOf = ({
  positions,
  normals,
  uvs,
  indices,
  colors,
  tangents,
  uvs2,
}: Result): VertexData =>
  Object.assign(new VertexData(), { positions, normals, uvs, indices, colors, tangents, uvs2 });
