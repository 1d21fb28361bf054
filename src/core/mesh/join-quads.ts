import { refuse } from '../checks.ts';
import type { MeshData } from '../types.ts';
import { cross, dot, length, subtract, vec3At, type Vec3 } from '../vector.ts';

/** The cosine of 40 degrees, which an icosahedron's faces just pass. */
const SHARPEST_FOLD = 0.766;

export interface Triangles {
  indices: Uint32Array;
  groupSizes: number[];
}

/** The quad whose halves are this triangle and the next, if they share an edge. */
function quadAt(indices: Uint32Array, triangle: number): number[] | undefined {
  const corner = (half: number, k: number): number => indices[3 * (triangle + half) + (k % 3)];
  for (let own = 0; own < 3; own++) {
    for (let other = 0; other < 3; other++) {
      if (corner(0, own + 1) === corner(1, other + 2) && corner(0, own + 2) === corner(1, other + 1))
        return [corner(0, own), corner(0, own + 1), corner(1, other), corner(0, own + 2)];
    }
  }
  return undefined;
}

/** Whether it is convex and nearly flat. Any other pair of triangles would change its shape as a quad. */
function looksLikeQuad(positions: Float32Array, quad: number[]): boolean {
  const point = (k: number): Vec3 => vec3At(positions, 3 * quad[k % 4]);
  const turns = quad.map((_, k) => cross(subtract(point(k + 1), point(k)), subtract(point(k + 3), point(k))));
  // A corner may be straight or have no area, as at a sphere's pole.
  const noise = 1e-5 * Math.max(...turns.map(length)) ** 2;
  const [a, b, c, d] = turns;
  return dot(a, c) + noise >= SHARPEST_FOLD * length(a) * length(c) && dot(b, d) + noise >= 0;
}

function namedTriangles(firsts: ArrayLike<number>, count: number): Set<number> {
  const named = Array.from(firsts);
  if (
    typeof firsts !== 'object' ||
    firsts.length === undefined ||
    named.some((at) => at >>> 0 !== at || at >= count)
  )
    refuse('quads', 'is not a list of triangles', `Pass true, or whole numbers from 0 to ${count - 1}`);
  return new Set(named);
}

/** Each triangle keeps its number as a patch, so that picking still names the source's. */
export function joinQuads(
  positions: Float32Array,
  { indices, groupSizes }: Triangles,
  firsts: true | ArrayLike<number>,
): Pick<MeshData, 'indices' | 'groupSizes' | 'faceSizes'> {
  const allowed = firsts === true ? undefined : namedTriangles(firsts, indices.length / 3);
  const [corners, faceSizes]: number[][] = [[], []];
  let triangle = 0;
  const faceCounts = groupSizes.map((size) => {
    const [end, firstFace] = [triangle + size, faceSizes.length];
    while (triangle < end) {
      const mayJoin = triangle + 1 < end && (allowed?.has(triangle) ?? true);
      const quad = mayJoin && quadAt(indices, triangle);
      const joins = quad && (allowed || looksLikeQuad(positions, quad));
      const face = joins ? quad : indices.subarray(3 * triangle, 3 * triangle + 3);
      corners.push(...face);
      faceSizes.push(face.length);
      triangle += face.length - 2;
    }
    return faceSizes.length - firstFace;
  });
  return { indices: Uint32Array.from(corners), faceSizes, groupSizes: faceCounts };
}
