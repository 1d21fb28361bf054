import { CONTROL } from '../mesh/controls.ts';
import { INFLUENCES } from '../mesh/deformation.ts';
import { EXTRAS_STRIDE } from '../mesh/extras.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import {
  addScaled,
  blend,
  cross,
  dot,
  identity,
  length,
  scale,
  transformPoint,
  vec3At,
  type Vec3,
} from '../vector.ts';
import { limit } from './limit-slot.ts';

const TANGENT = 4;

const unitOr = (vector: Vec3, fallback: Vec3): Vec3 =>
  length(vector) > 0 ? scale(vector, 1 / length(vector)) : fallback;

function skinMatrix(influences: Float32Array, control: number, pose: Float32Array): number[] {
  const matrix = new Array<number>(16).fill(0);
  const first = INFLUENCES.stride * control;
  let skinned = false;
  for (let k = first; k < Math.min(first + INFLUENCES.count, influences.length); k++) {
    const weight = influences[k + INFLUENCES.weights];
    skinned ||= weight > 0;
    for (let i = 0; weight > 0 && i < 16; i++) matrix[i] += weight * pose[16 * influences[k] + i];
  }
  return skinned ? matrix : identity;
}

/** The mesh in a pose, as gpu/passes/deform.wgsl makes it. */
export function deform(mesh: PreparedMesh, pose?: Float32Array): PreparedMesh {
  if (!mesh.deformation || !pose) return mesh;
  const { influences, morphs, jointBounds } = mesh.deformation;
  const [controls, extras] = [mesh.controls.slice(), mesh.extras.values.slice()];
  const weights = pose.subarray(16 * jointBounds.length);

  const end = mesh.subdivision ? CONTROL.stride * mesh.subdivision.cageCount : controls.length;

  for (let control = 0, at = 0; at < end; control++, at += CONTROL.stride) {
    const [position, normal] = [at, at + CONTROL.normal].map((offset) =>
      weights.reduce(
        (sum, weight, i) => addScaled(sum, vec3At(morphs, i * end + offset), weight),
        vec3At(controls, offset),
      ),
    );
    const matrix = skinMatrix(influences, control, pose);
    const [x, y, z] = [0, 4, 8].map((column) => vec3At(matrix, column));
    const turned = scale(
      blend([cross(y, z), cross(z, x), cross(x, y)], normal),
      Math.sign(dot(x, cross(y, z))),
    );
    controls.set(transformPoint(matrix, position), at);
    controls.set(unitOr(turned, vec3At(controls, at + CONTROL.normal)), at + CONTROL.normal);
    const tangent = EXTRAS_STRIDE * control + TANGENT;
    if (tangent < extras.length)
      extras.set(unitOr(blend([x, y, z], vec3At(extras, tangent)), [0, 0, 0]), tangent);
  }
  if (mesh.subdivision) limit.refine(mesh.subdivision, controls);
  return { ...mesh, controls, extras: { ...mesh.extras, values: extras } };
}
