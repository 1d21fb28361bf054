import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { refuse } from '../core/checks.ts';
import type { MeshData } from '../core/types.ts';

function attribute(source: Mesh, kind: string, width: number): Float32Array | undefined {
  const values = source.getVerticesData(kind);
  if (!values) return undefined;
  // A quantized attribute may be padded, and a colour may lack its alpha.
  const stride = source.getVertexBuffer(kind)!.getSize();
  return new Float32Array(width * source.getTotalVertices()).map((_, i) =>
    i % width < stride ? values[Math.floor(i / width) * stride + (i % width)] : 1,
  );
}

/** Sub-meshes may overlap or leave gaps, so their triangles are laid end to end. */
function groupsOf(source: Mesh): Pick<MeshData, 'indices' | 'groupSizes'> {
  const given = source.isUnIndexed ? null : source.getIndices();
  const ranges = source.subMeshes.map(({ indexStart, indexCount, verticesStart, verticesCount }) =>
    given?.length ? { start: indexStart, count: indexCount } : { start: verticesStart, count: verticesCount },
  );
  const indices = new Uint32Array(ranges.reduce((sum, { count }) => sum + count, 0));
  let next = 0;
  for (const { start, count } of ranges) {
    for (let slot = start; slot < start + count; slot++) indices[next++] = given?.length ? given[slot] : slot;
  }
  return { indices, groupSizes: ranges.map(({ count }) => count / 3) };
}

/** A Babylon mesh's geometry, as the core takes it. */
export function meshDataOf(source: Mesh): MeshData {
  const field = `Mesh "${source.name}"`;
  const positions = attribute(source, VertexBuffer.PositionKind, 3);
  if (!positions)
    refuse(
      field,
      'has no positions',
      "Pass a mesh with geometry. A loaded model's root has none, but its children do",
    );

  const orientation = source.material?.sideOrientation ?? source.sideOrientation;
  // Babylon names an orientation as it looks on screen, which a left-handed scene mirrors.
  const counterClockwise =
    (orientation === Material.CounterClockWiseSideOrientation) === source.getScene().useRightHandedSystem;
  return {
    positions,
    normals: attribute(source, VertexBuffer.NormalKind, 3),
    uvs: attribute(source, VertexBuffer.UVKind, 2),
    colors: attribute(source, VertexBuffer.ColorKind, 4),
    tangents: attribute(source, VertexBuffer.TangentKind, 4),
    uvs2: attribute(source, VertexBuffer.UV2Kind, 2),
    ...groupsOf(source),
    frontFace: counterClockwise ? 'ccw' : 'cw',
  };
}
