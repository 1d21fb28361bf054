import type { MeshData } from '../core/types.ts';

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

/** Each triangle keeps its number as a patch, so that picking still names the source's. */
export function joinQuads(
  { indices, groupSizes }: Triangles,
  firsts: true | ArrayLike<number>,
): Pick<MeshData, 'indices' | 'groupSizes' | 'faceSizes'> {
  const allowed = firsts === true ? undefined : new Set(Array.from(firsts));
  const [corners, faceSizes]: number[][] = [[], []];
  let triangle = 0;
  const faceCounts = groupSizes.map((size) => {
    const [end, firstFace] = [triangle + size, faceSizes.length];
    while (triangle < end) {
      const mayJoin = triangle + 1 < end && (allowed?.has(triangle) ?? true);
      const face = (mayJoin && quadAt(indices, triangle)) || indices.subarray(3 * triangle, 3 * triangle + 3);
      corners.push(...face);
      faceSizes.push(face.length);
      triangle += face.length - 2;
    }
    return faceSizes.length - firstFace;
  });
  return { indices: Uint32Array.from(corners), faceSizes, groupSizes: faceCounts };
}
