/** The optional attributes, which are interpolated and play no part in the surface. */
import type { MeshData } from '../types.ts';
import { mixHash } from './hash-chains.ts';

/** Offsets are in floats, as in `ControlExtras` in gpu/shaders/mesh.wgsl. */
export const extraAttributes = [
  { key: 'colors', width: 4, offset: 0 },
  { key: 'tangents', width: 4, offset: 4 },
  { key: 'uvs2', width: 2, offset: 8 },
] as const;
export const EXTRAS_STRIDE = 12;

export type ExtraKey = (typeof extraAttributes)[number]['key'];

type ExtraArray = { values: Float32Array; width: number };

export interface Extras {
  keys: ExtraKey[];
  /** For each control. Empty where there are no keys. */
  values: Float32Array<ArrayBuffer>;
  /** `size` floats for each control. Without custom attributes, that is 0. */
  custom: { size: number; joints: number; values: Float32Array<ArrayBuffer> };
}

const customSize = ({ custom, positions }: MeshData): number =>
  (3 * (custom?.length ?? 0)) / positions.length;

/** Every array that tells two vertices at one place apart, besides the normals and UVs. */
export function extraArraysOf(mesh: MeshData): ExtraArray[] {
  return [...extraAttributes, { key: 'custom', width: customSize(mesh) } as const].flatMap(
    ({ key, width }) => (mesh[key] ? { values: mesh[key], width } : []),
  );
}

export function sameExtras(arrays: ExtraArray[], a: number, b: number): boolean {
  for (const { values, width } of arrays) {
    for (let k = 0; k < width; k++) if (values[width * a + k] !== values[width * b + k]) return false;
  }
  return true;
}

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

export function hashExtras(arrays: ExtraArray[], vertex: number, hash: number): number {
  for (const { values, width } of arrays) {
    for (let k = 0; k < width; k++) {
      // Adding 0 gives -0 the bits of 0.
      float[0] = values[width * vertex + k] + 0;
      hash = mixHash(hash, floatBits[0]);
    }
  }
  return hash;
}

export function gatherExtras(mesh: MeshData, vertexOfControl: Uint32Array): Extras {
  const present = extraAttributes.filter(({ key }) => mesh[key]);
  const values = new Float32Array(present.length > 0 ? EXTRAS_STRIDE * vertexOfControl.length : 0);
  for (const { key, width, offset } of present) {
    vertexOfControl.forEach((vertex, control) => {
      for (let k = 0; k < width; k++)
        values[EXTRAS_STRIDE * control + offset + k] = mesh[key]![width * vertex + k];
    });
  }
  const size = customSize(mesh);
  const custom = new Float32Array(size * vertexOfControl.length).map(
    (_, i) => mesh.custom![size * vertexOfControl[Math.floor(i / size)] + (i % size)],
  );
  return {
    keys: present.map(({ key }) => key),
    values,
    custom: { size, joints: mesh.customJoints ?? 0, values: custom },
  };
}
