import { checkFiniteArray, refuse } from '../checks.ts';
import type { Bounds, Pose } from '../types.ts';
import { identity, transformPoint, type Vec3 } from '../vector.ts';
import type { Deformation } from './deformation.ts';
import type { PreparedMesh } from './prepare.ts';
import { boundsOf } from './weld.ts';

/** Each joint's matrix, then each target's weight: `pose` in gpu/passes/deform.wgsl. */
export function resolvePose(
  { jointBounds, morphReach }: Deformation,
  pose: Pose = {},
): Float32Array<ArrayBuffer> {
  const { joints = jointBounds.flatMap(() => identity), morphWeights = morphReach.map(() => 0) } = pose;
  const matrixNumbers = 16 * jointBounds.length;
  if (joints.length < matrixNumbers) {
    refuse(
      'view.pose.joints',
      `has ${joints.length} numbers`,
      `Pass 16 for each of the skin's ${jointBounds.length} joints`,
    );
  }
  checkFiniteArray('view.pose.joints', joints, joints.length);
  checkFiniteArray('view.pose.morphWeights', morphWeights, morphReach.length);
  const values = new Float32Array(matrixNumbers + morphReach.length);
  values.set(Array.prototype.slice.call(joints, 0, matrixNumbers));
  values.set(morphWeights, matrixNumbers);
  return values;
}

/** The box around a box's corners, once they are grown and transformed. */
export function transformedBounds(boxes: [box: Bounds, matrix: ArrayLike<number>][], growth = 0): Bounds {
  const corners = boxes.flatMap(([{ min, max }, matrix]) =>
    [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) =>
      transformPoint(
        matrix,
        [0, 1, 2].map((axis) => (corner & (1 << axis) ? max[axis] + growth : min[axis] - growth)) as Vec3,
      ),
    ),
  );
  return boundsOf(
    Float32Array.from(corners),
    Array.from({ length: corners.length / 3 }, (_, i) => i),
  );
}

/** A skinned point is a blend of where each of its joints would take it, so it lies within their boxes' hull. */
export function posedBounds({ deformation, bounds }: PreparedMesh, pose?: Pose): Bounds {
  if (!deformation) return bounds;
  const { jointBounds, morphReach, hasUnskinned } = deformation;
  const values = resolvePose(deformation, pose);
  const growth = morphReach.reduce(
    (sum, reach, i) => sum + reach * Math.abs(values[16 * jointBounds.length + i]),
    0,
  );
  const boxes = jointBounds.flatMap((box, joint): [Bounds, ArrayLike<number>][] =>
    box ? [[box, values.subarray(16 * joint)]] : [],
  );
  return transformedBounds(hasUnskinned ? [...boxes, [bounds, identity]] : boxes, growth);
}
