import { boundsOf } from '../core/mesh/weld.ts';
import type { Bounds } from '../core/types.ts';
import { cross, length, subtract, transformPoint, vec3At, type Vec3 } from '../core/vector.ts';
import type { Model, ModelMesh } from './model.ts';
import { applyTransform } from './transform.ts';

/** The box around all of these. */
export function unionOf(boxes: Bounds[]): Bounds {
  const extreme = (key: keyof Bounds): Vec3 =>
    [0, 1, 2].map((axis) => boxes.map((box) => box[key][axis]).reduce((a, b) => Math[key](a, b))) as Vec3;
  return { min: extreme('min'), max: extreme('max') };
}

/** The box around a box that a matrix has moved. */
export function boxAround({ min, max }: Bounds, matrix: ArrayLike<number>): Bounds {
  const corners = Array.from({ length: 8 }, (_, bits) =>
    transformPoint(matrix, min.map((low, axis) => ((bits >> axis) & 1 ? max[axis] : low)) as Vec3),
  );
  return unionOf(corners.map((corner) => ({ min: corner, max: corner })));
}

/** In the file's space. */
export const boundsOfModel = ({ meshes }: Pick<Model, 'meshes'>): Bounds =>
  unionOf(meshes.map(applyTransform).map(({ positions, indices }) => boundsOf(positions, indices)));

const doubleArea = ([a, b, c]: Vec3[]): number => length(cross(subtract(b, a), subtract(c, a)));

/** The length in the file's space that one unit of UV covers, on average. */
export function lengthPerUv(meshes: ModelMesh[]): number {
  let [area, uvArea] = [0, 0];
  for (const { positions, uvs, indices } of meshes.map(applyTransform)) {
    for (let first = 0; uvs && first < indices.length; first += 3) {
      const corners = [indices[first], indices[first + 1], indices[first + 2]];
      area += doubleArea(corners.map((vertex) => vec3At(positions, 3 * vertex)));
      uvArea += doubleArea(corners.map((vertex) => [uvs[2 * vertex], uvs[2 * vertex + 1], 0]));
    }
  }
  return uvArea > 0 ? Math.sqrt(area / uvArea) : 1;
}
