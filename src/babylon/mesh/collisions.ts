/** The triangles of the true surface that one step of Babylon's collisions can touch. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { emptyBox, enclose, type Box } from '../../core/cpu/query/boxes.ts';
import type { Piece } from '../../core/cpu/query/piece.ts';
import type { TrueSurface } from '../../core/cpu/query/true-surface.ts';
import { addScaled, dot, length, subtract, transformPoint, type Vec3 } from '../../core/vector.ts';
import type { Sweep } from '../compat/collisions.ts';

/** In the collider's radii: the size at which a piece will do if it is flat, and that at which any will. */
const [COARSEST, FINEST] = [1 / 2, 1 / 32];

/** Three points for each, in the sweep's space. */
export function trianglesNear(surface: TrueSurface, { matrix, start, move }: Sweep): Vector3[] {
  const halfOf = (box: Box): Vec3 => {
    const [x, y, z] = [(box[3] - box[0]) / 2, (box[4] - box[1]) / 2, (box[5] - box[2]) / 2];
    const along = (k: number): number =>
      Math.abs(matrix[k]) * x + Math.abs(matrix[4 + k]) * y + Math.abs(matrix[8 + k]) * z;
    return [along(0), along(1), along(2)];
  };
  /** The greater of two lower bounds on a box's distance from the path: one suits short paths, and one small boxes. */
  const distanceTo = (box: Box): number => {
    const center: Vec3 = [(box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2];
    const [offset, half] = [subtract(transformPoint(matrix, center), start), halfOf(box)];
    const gap = (k: number): number =>
      Math.max(Math.abs(offset[k] - move[k] / 2) - half[k] - Math.abs(move[k]) / 2, 0);
    const along = Math.min(Math.max(dot(offset, move) / (dot(move, move) || 1), 0), 1);
    return Math.max(length([gap(0), gap(1), gap(2)]), length(addScaled(offset, move, -along)) - length(half));
  };
  const isFine = (piece: Piece): boolean => {
    // Its box would stay tall over a rough map until it was a single texel.
    const footprint = emptyBox();
    for (const { position } of piece.corners) enclose(footprint, position, 0);
    const size = 2 * Math.max(...halfOf(footprint));
    return size < FINEST || (size < COARSEST && piece.sag < surface.tolerance / 2);
  };

  const points: Vector3[] = [];
  surface.gather({ rank: distanceTo, limit: 1 }, isFine, ({ triangle }) => {
    for (const corner of triangle) points.push(new Vector3(...transformPoint(matrix, corner)));
  });
  return points;
}
