import { extraAttributes, EXTRAS_STRIDE, type ExtraKey } from '../mesh/extras.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { isHalf, kindOf, partnerOf } from '../mesh/quads.ts';
import type { MeshData } from '../types.ts';
import { addScaled, dot, unitOr, vec3At, type Vec3 } from '../vector.ts';

export type ExtraArrays = Pick<MeshData, ExtraKey | 'custom'>;

export function createExtras({ extras }: PreparedMesh, vertices: number): ExtraArrays {
  const present = extraAttributes.filter(({ key }) => extras.keys.includes(key));
  const arrays = [...present, { key: 'custom', width: extras.custom.size }].filter(({ width }) => width > 0);
  return Object.fromEntries(arrays.map(({ key, width }) => [key, new Float32Array(width * vertices)]));
}

export function blendExtras(
  mesh: PreparedMesh,
  patch: number,
  weights: Vec3,
  into: ExtraArrays,
  vertex: number,
): void {
  const kind = kindOf(mesh.patches, patch);
  const far = isHalf(kind) ? 4 * (partnerOf(patch, kind) - patch) : 0;
  const twist = far && weights[1] * weights[2];
  const blend = (from: Float32Array, stride: number, offset: number): number => {
    const at = (corner: number): number => from[stride * mesh.patches[4 * patch + corner] + offset];
    return dot([at(0), at(1), at(2)], weights) + twist * (at(0) - at(1) - at(2) + at(far));
  };
  for (const { key, width, offset } of extraAttributes) {
    const values = into[key];
    for (let k = 0; values && k < width; k++)
      values[width * vertex + k] = blend(mesh.extras.values, EXTRAS_STRIDE, offset + k);
  }
  const { size, values } = mesh.extras.custom;
  for (let k = 0; k < size; k++) into.custom![size * vertex + k] = blend(values, size, k);
}

/** Makes each tangent a unit vector across its normal, with a handedness of 1 or -1. */
export function squareTangents(
  { tangents, normals }: ExtraArrays & { normals: Float32Array },
  from = 0,
): void {
  for (let vertex = from; tangents && 4 * vertex < tangents.length; vertex++) {
    const [tangent, normal] = [vec3At(tangents, 4 * vertex), vec3At(normals, 3 * vertex)];
    const unit = unitOr(addScaled(tangent, normal, -dot(tangent, normal)), [1, 0, 0]);
    tangents.set([...unit, tangents[4 * vertex + 3] < 0 ? -1 : 1], 4 * vertex);
  }
}
