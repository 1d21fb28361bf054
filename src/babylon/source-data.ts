import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { refuse } from '../core/checks.ts';
import type { MeshData } from '../core/types.ts';

function attribute(source: Mesh, kind: string, width: number): Float32Array | undefined {
  const values = source.getVerticesData(kind);
  if (!values) return undefined;
  // A quantized attribute may be padded.
  const stride = source.getVertexBuffer(kind)!.getSize();
  return new Float32Array(width * source.getTotalVertices()).map(
    (_, i) => values[Math.floor(i / width) * stride + (i % width)],
  );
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
  if (source.subMeshes.length > 1)
    refuse(field, 'has several sub-meshes', 'Split it into one mesh for each material');

  const indices = source.isUnIndexed ? null : source.getIndices();
  const orientation = source.material?.sideOrientation ?? source.sideOrientation;
  // Babylon names an orientation as it looks on screen, which a left-handed scene mirrors.
  const counterClockwise =
    (orientation === Material.CounterClockWiseSideOrientation) === source.getScene().useRightHandedSystem;
  return {
    positions,
    normals: attribute(source, VertexBuffer.NormalKind, 3),
    uvs: attribute(source, VertexBuffer.UVKind, 2),
    indices: indices?.length ? Uint32Array.from(indices) : undefined,
    frontFace: counterClockwise ? 'ccw' : 'cw',
  };
}
