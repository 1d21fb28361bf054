import earcut from 'earcut';
import { MAX_FACE_SIZE } from '../core/mesh/quads.ts';

/** Drops the axis that the polygon faces most, so that it runs counter-clockwise in the other two. */
function flatten(positions: ArrayLike<number>, polygon: number[]): number[] {
  const areas = [0, 1, 2].map((axis) => {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    return polygon.reduce((sum, a, i) => {
      const b = polygon[(i + 1) % polygon.length];
      return (
        sum + (positions[3 * a + u] - positions[3 * b + u]) * (positions[3 * a + v] + positions[3 * b + v])
      );
    }, 0);
  });
  const axis = areas.reduce((best, area, i) => (Math.abs(area) > Math.abs(areas[best]) ? i : best), 0);
  const flat: number[] = [];
  for (const vertex of polygon) {
    flat.push(Math.sign(areas[axis]) * positions[3 * vertex + ((axis + 1) % 3)]);
    flat.push(positions[3 * vertex + ((axis + 2) % 3)]);
  }
  return flat;
}

/** Triangles that cover a polygon, concave or not, and keep its winding. They index `polygon`. */
export function triangulate(positions: ArrayLike<number>, polygon: number[]): number[] {
  if (polygon.length === 3) return [0, 1, 2];
  const ears = earcut(flatten(positions, polygon));
  if (ears.length === 3 * (polygon.length - 2)) return ears;
  // Earcut leaves out the corners of a degenerate polygon, which would open the mesh.
  return polygon.slice(2).flatMap((_, i) => [0, i + 1, i + 2]);
}

/** Whether it turns the same way at every corner. */
export function isConvex(positions: ArrayLike<number>, polygon: number[]): boolean {
  const flat = flatten(positions, polygon);
  const edge = (corner: number, axis: number): number =>
    flat[(2 * corner + 2 + axis) % flat.length] - flat[(2 * corner + axis) % flat.length];
  return polygon.every((_, i) => edge(i, 0) * edge(i + 1, 1) > edge(i, 1) * edge(i + 1, 0));
}

/** The faces of a cage that a polygon becomes: itself, or its triangles if it has too many corners. */
export const faceSizesOf = (corners: number): number[] =>
  corners < 3 ? [] : corners <= MAX_FACE_SIZE ? [corners] : new Array(corners - 2).fill(3);
