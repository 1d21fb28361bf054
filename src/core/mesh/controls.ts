/** Control vertices: the input's vertices, welded in position, with exact duplicates merged. */
import type { Bounds, MeshData } from '../types.ts';
import { extraArraysOf, hashExtras, sameExtras } from './extras.ts';
import { smoothNormals, writeUnit, type Faces } from './faces.ts';
import { HashChains, mixHash } from './hash-chains.ts';

/** Offsets in floats, as in `Control` in gpu/shaders/mesh.wgsl. */
export const CONTROL = { position: 0, u: 3, normal: 4, v: 7, stride: 8 } as const;

export interface Controls {
  values: Float32Array;
  count: number;
  /** Three controls for each patch. */
  ofPatches: Uint32Array;
  /** For each control, the first input vertex that it stands for. */
  vertices: Uint32Array;
}

// Normals within about 0.8 degrees differ by an exporter's rounding, not by design.
const SAME_NORMAL_COSINE = 0.9999;

export function normalsDiffer(values: Float32Array, a: number, b: number): boolean {
  if (a === b) return false;
  const i = a * CONTROL.stride + CONTROL.normal;
  const j = b * CONTROL.stride + CONTROL.normal;
  return (
    values[i] * values[j] + values[i + 1] * values[j + 1] + values[i + 2] * values[j + 2] < SAME_NORMAL_COSINE
  );
}

/** How far the point `to` lies off the tangent plane of `from`. Smoothing bends an edge by this much. */
export function bend(values: Float32Array, from: number, to: number): number {
  const i = from * CONTROL.stride;
  const j = to * CONTROL.stride;
  let sum = 0;
  for (let axis = 0; axis < 3; axis++)
    sum += (values[j + axis] - values[i + axis]) * values[i + CONTROL.normal + axis];
  return Math.abs(sum);
}

export function distance(values: Float32Array, from: number, to: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++)
    sum += (values[to * CONTROL.stride + axis] - values[from * CONTROL.stride + axis]) ** 2;
  return Math.sqrt(sum);
}

export function normalBoundsOf(values: Float32Array): Bounds {
  const { min, max }: Bounds = { min: [1, 1, 1], max: [-1, -1, -1] };
  for (let at = CONTROL.normal; at < values.length; at += CONTROL.stride) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], values[at + axis]);
      max[axis] = Math.max(max[axis], values[at + axis]);
    }
  }
  return { min, max };
}

export function findControls(
  mesh: MeshData,
  indices: ArrayLike<number>,
  corners: Int32Array,
  faces: Faces,
): Controls {
  const { stride } = CONTROL;
  const vertexCount = mesh.positions.length / 3;
  const values = new Float32Array(stride * vertexCount);
  const bits = new Int32Array(values.buffer);
  const ofVertices = new Int32Array(vertexCount).fill(-1);
  const ofPatches = new Uint32Array(indices.length);
  const vertices = new Uint32Array(vertexCount);
  const firstAtCorner = new Int32Array(vertexCount).fill(-1);
  const others = new HashChains(vertexCount);
  const extras = extraArraysOf(mesh);
  let smooth: Float32Array | undefined;
  let count = 0;

  const writeCandidate = (vertex: number, corner: number): void => {
    const at = count * stride;
    vertices[count] = vertex;
    for (let axis = 0; axis < 3; axis++) values[at + axis] = mesh.positions[3 * corner + axis];
    values[at + CONTROL.u] = mesh.uvs ? mesh.uvs[2 * vertex] + 0 : 0;
    values[at + CONTROL.v] = mesh.uvs ? mesh.uvs[2 * vertex + 1] + 0 : 0;
    if (mesh.normals && writeUnit(values, at + CONTROL.normal, mesh.normals, 3 * vertex)) return;
    smooth ??= smoothNormals(faces, corners, vertexCount);
    writeUnit(values, at + CONTROL.normal, smooth, 3 * corner);
  };

  const equalsCandidate = (control: number): boolean => {
    for (let k = 0; k < stride; k++)
      if (bits[control * stride + k] !== bits[count * stride + k]) return false;
    return sameExtras(extras, vertices[control], vertices[count]);
  };

  const mergeCandidate = (corner: number): number => {
    if (firstAtCorner[corner] < 0) return (firstAtCorner[corner] = count++);
    if (equalsCandidate(firstAtCorner[corner])) return firstAtCorner[corner];
    let hash = hashExtras(extras, vertices[count], 1);
    for (let k = 0; k < stride; k++) hash = mixHash(hash, bits[count * stride + k]);
    for (let other = others.first(hash); other >= 0; other = others.next(other)) {
      if (equalsCandidate(other)) return other;
    }
    others.add(hash, count);
    return count++;
  };

  for (let i = 0; i < indices.length; i++) {
    const vertex = indices[i];
    if (ofVertices[vertex] < 0) {
      writeCandidate(vertex, corners[i]);
      ofVertices[vertex] = mergeCandidate(corners[i]);
    }
    ofPatches[i] = ofVertices[vertex];
  }
  return {
    values: values.subarray(0, count * stride),
    count,
    ofPatches,
    vertices: vertices.subarray(0, count),
  };
}
