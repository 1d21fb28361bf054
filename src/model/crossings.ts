/** Finds where a surface passes through itself, by the interval test of Möller 1997. */
import { roundingOf, type Triangles } from './geometry.ts';
import type { TriangleTree } from './triangle-tree.ts';

/** Takes two triangles and the ends of the line along which they cross. Returning true ends the search. */
export type OnCrossing = (a: number, b: number, line: number[]) => boolean;

/** Takes a welded mesh. Triangles that only touch, or cross by no more than rounding, do not count. */
export function findCrossings(mesh: Triangles, tree: TriangleTree, onCrossing: OnCrossing): void {
  const { positions: p, indices } = mesh;
  const rounding = roundingOf(p);
  /** For each of the two triangles: its normal, and its corners' heights over the other. */
  const [normals, heights] = [new Float64Array(6), new Float64Array(6)];

  /** 2 if `other` passes through the triangle's plane, 1 if it goes inward from an edge in that plane, or else 0. */
  const reaches = (triangle: number, other: number, at: number): number => {
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    const nx = (p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]);
    const ny = (p[b + 2] - p[a + 2]) * (p[c] - p[a]) - (p[b] - p[a]) * (p[c + 2] - p[a + 2]);
    const nz = (p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a]);
    const margin = rounding * Math.sqrt(nx * nx + ny * ny + nz * nz);
    let above = 0;
    let below = 0;
    let level = 0;
    for (let k = 0; k < 3; k++) {
      const q = 3 * indices[3 * other + k];
      const isShared = q === a || q === b || q === c;
      const height = isShared
        ? 0
        : nx * (p[q] - p[a]) + ny * (p[q + 1] - p[a + 1]) + nz * (p[q + 2] - p[a + 2]);
      heights[3 - at + k] = height;
      if (height > margin) above++;
      else if (height < -margin) below++;
      else if (height === 0) level++;
    }
    normals[at] = nx;
    normals[at + 1] = ny;
    normals[at + 2] = nz;
    return below === 0 ? 0 : above > 0 ? 2 : Number(level === 2);
  };

  /** The two points where a triangle's edges meet the other's plane, in their order along `direction`. */
  const cut = (triangle: number, at: number, direction: number[]): { point: number[]; place: number }[] => {
    const ends = [];
    for (let k = 0; k < 3; k++) {
      const [from, to] = [heights[at + k], heights[at + ((k + 1) % 3)]];
      if (from < 0 === to < 0) continue;
      const [a, b] = [3 * indices[3 * triangle + k], 3 * indices[3 * triangle + ((k + 1) % 3)]];
      const point = [0, 1, 2].map((axis) => p[a + axis] + ((p[b + axis] - p[a + axis]) * from) / (from - to));
      ends.push({
        point,
        place: point[0] * direction[0] + point[1] * direction[1] + point[2] * direction[2],
      });
    }
    return ends[0].place < ends[1].place ? ends : ends.reverse();
  };

  tree.eachPair((a, b) => {
    const first = reaches(a, b, 0);
    if (first === 0 || first + reaches(b, a, 3) < 3) return false;
    const direction = [1, 2, 0].map(
      (k) => normals[k] * normals[3 + ((k + 1) % 3)] - normals[(k + 1) % 3] * normals[3 + k],
    );
    const [ofA, ofB] = [cut(a, 0, direction), cut(b, 3, direction)];
    const start = ofA[0].place > ofB[0].place ? ofA[0] : ofB[0];
    const end = ofA[1].place < ofB[1].place ? ofA[1] : ofB[1];
    return (
      end.place - start.place > rounding * Math.hypot(direction[0], direction[1], direction[2]) &&
      onCrossing(a, b, [...start.point, ...end.point])
    );
  });
}
