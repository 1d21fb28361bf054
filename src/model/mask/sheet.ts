import { cross, length, scale, subtract, transformPoint, vec3At } from '../../core/vector.ts';
import { identity, type Vec3 } from '../../core/vector.ts';
import { findTwins } from '../geometry.ts';
import type { ModelMesh } from '../model.ts';
import { axesOf } from '../transform.ts';

/** Below this height for its length, a triangle's normal is mostly rounding error. */
const SLIVER = 1e-5;

export interface Triangle {
  corners: number[];
  group: number;
  isMasked: boolean;
}

/** Where to cut the edge between two points, from 0 to 1, or nothing to leave it whole. */
export type EdgeCut = (from: Vec3, to: Vec3) => number | undefined;

const comesFirst = (a: Vec3, b: Vec3): boolean => (a[0] - b[0] || a[1] - b[1] || a[2] - b[2]) < 0;

/** A mesh's triangles in the file's space, while marks cut and mask them. */
export class Sheet {
  triangles: Triangle[];
  readonly points: Vec3[];
  /** The vertices after the mesh's own, each a share of the way between two earlier ones. */
  readonly added: { from: number; to: number; share: number }[] = [];
  private readonly winding: number;
  private knownTwins?: Int32Array;

  constructor({
    positions,
    indices,
    groupSizes,
    frontFace,
    maskGroups,
    fileFromObject = identity,
  }: ModelMesh) {
    this.points = Array.from({ length: positions.length / 3 }, (_, vertex) =>
      transformPoint(fileFromObject, vec3At(positions, 3 * vertex)),
    );
    let slot = 0;
    this.triangles = groupSizes.flatMap((size, group) =>
      Array.from({ length: size }, () => ({
        corners: [indices[slot++], indices[slot++], indices[slot++]],
        group,
        isMasked: maskGroups?.[group].isMasked ?? false,
      })),
    );
    this.winding = axesOf(fileFromObject).determinant < 0 === (frontFace === 'cw') ? 1 : -1;
  }

  /** As `findTwins` gives them. */
  get twins(): Int32Array {
    return (this.knownTwins ??= findTwins({
      attributes: { position: { width: 3, values: Float32Array.from(this.points.flat()) } },
      indices: Uint32Array.from(this.triangles.flatMap(({ corners }) => corners)),
    }));
  }

  pointsOf({ corners }: Triangle): Vec3[] {
    return corners.map((vertex) => this.points[vertex]);
  }

  /** Outward. A sliver has none. */
  normalOf(triangle: Triangle): Vec3 | undefined {
    const [a, b, c] = this.pointsOf(triangle);
    const [first, second] = [subtract(b, a), subtract(c, a)];
    const normal = cross(first, second);
    const size = length(normal);
    return size > SLIVER * Math.max(length(first), length(second)) ** 2
      ? scale(normal, this.winding / size)
      : undefined;
  }

  /**
   * Whether and where an edge is cut depends on its ends alone, so both of its sides agree, even across a seam. With
   * `repeats`, the edges that the cuts make are cut too.
   */
  cut(where: EdgeCut, { repeats }: { repeats: boolean }): void {
    const { points, added } = this;
    const firstNew = repeats ? Infinity : points.length;
    const known = new Map<number, number>();
    const vertexOn = (a: number, b: number): number | undefined => {
      if (a >= firstNew || b >= firstNew) return undefined;
      const [from, to] = comesFirst(points[a], points[b]) ? [a, b] : [b, a];
      const share = where(points[from], points[to]);
      if (share === undefined) return undefined;
      const key = from * 2 ** 26 + to;
      if (!known.has(key)) {
        known.set(key, points.length);
        points.push(points[from].map((start, k) => start + share * (points[to][k] - start)) as Vec3);
        added.push({ from, to, share });
      }
      return known.get(key);
    };

    const pieces: Triangle[] = [];
    const divide = (triangle: Triangle): void => {
      const { corners } = triangle;
      let [longest, halves] = [0, [] as number[][]];
      for (let k = 0; k < 3; k++) {
        const [a, b, c] = [corners[k], corners[(k + 1) % 3], corners[(k + 2) % 3]];
        const vertex = vertexOn(a, b);
        if (vertex === undefined || length(subtract(points[a], points[b])) <= longest) continue;
        longest = length(subtract(points[a], points[b]));
        halves = [
          [a, vertex, c],
          [vertex, b, c],
        ];
      }
      if (halves.length === 0) pieces.push(triangle);
      for (const half of halves) divide({ ...triangle, corners: half });
    };
    this.triangles.forEach(divide);
    if (known.size > 0) [this.triangles, this.knownTwins] = [pieces, undefined];
  }
}
