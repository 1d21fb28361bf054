/** Displacement space is object space or, for displacement in world units, object space scaled as the world is. */
import type { Displacement } from '../types.ts';
import { dot, vec3At, type Vec3 } from '../vector.ts';

/** Half a texel, in UV. A small map gets less, so that its ramps stay exact. */
export const slopeReach = (side: number): number => 0.5 / Math.max(side, 256);

/** The two columns of the matrix that, with `offset`, takes a mesh's UV to the map's. */
export function mapFromUv({
  tiling: [u, v],
  rotation,
}: Required<Pick<Displacement, 'tiling' | 'rotation'>>): [number, number, number, number] {
  const [sine, cosine] = [Math.sin(rotation), Math.cos(rotation)];
  return [u * cosine, u * sine, -v * sine, v * cosine];
}

/** Both are 4 by 4, and upper triangular. */
export interface DisplacementSpace {
  displacementFromObject: number[];
  objectFromDisplacement: number[];
  /** A bound on the object length of one unit of displacement space. */
  reach: number;
}

const upper = (xx: number, xy: number, xz: number, yy: number, yz: number, zz: number): number[] =>
  [
    [xx, 0, 0, 0],
    [xy, yy, 0, 0],
    [xz, yz, zz, 0],
    [0, 0, 0, 1],
  ].flat();

const identity = upper(1, 0, 0, 1, 0, 1);
const objectSpace: DisplacementSpace = {
  displacementFromObject: identity,
  objectFromDisplacement: identity,
  reach: 1,
};

/** For world units, the world matrix less its rotation, mirror and translation: a pattern stays on its mesh. */
export function displacementSpace(
  world: ArrayLike<number>,
  displacement?: Pick<Displacement, 'units'>,
): DisplacementSpace {
  if (displacement?.units !== 'world') return objectSpace;
  const [x, y, z] = [0, 4, 8].map((offset) => vec3At(world, offset));
  // The Cholesky factor of the matrix's metric.
  const xx = Math.sqrt(dot(x, x));
  const [xy, xz] = [dot(x, y) / xx, dot(x, z) / xx];
  const yy = Math.sqrt(dot(y, y) - xy * xy);
  const yz = (dot(y, z) - xy * xz) / yy;
  const zz = Math.sqrt(dot(z, z) - xz * xz - yz * yz);
  if (!(xx * yy * zz > 0)) return objectSpace;

  const objectFromDisplacement = upper(
    1 / xx,
    -xy / (xx * yy),
    (xy * yz - xz * yy) / (xx * yy * zz),
    1 / yy,
    -yz / (yy * zz),
    1 / zz,
  );
  const largestSum = (line: number, step: number): number =>
    Math.max(
      ...[0, 1, 2].map((i) =>
        [0, 1, 2].reduce((sum, k) => sum + Math.abs(objectFromDisplacement[i * line + k * step]), 0),
      ),
    );
  return {
    displacementFromObject: upper(xx, xy, xz, yy, yz, zz),
    objectFromDisplacement,
    reach: Math.sqrt(largestSum(4, 1) * largestSum(1, 4)),
  };
}

export function mapPoints(
  displacement: Parameters<typeof mapFromUv>[0] &
    Required<Pick<Displacement, 'offset'>> &
    Pick<Displacement, 'mapping'>,
  uvs: Vec3[],
): Vec3[] {
  // Three projections can reach any part of the map.
  if (displacement.mapping === 'triplanar')
    return [
      [0, 0, 0],
      [2, 0, 0],
      [0, 2, 0],
    ];
  const [a, b, c, d] = mapFromUv(displacement);
  const [s, t] = displacement.offset;
  return uvs.map(([u, v]) => [a * u + c * v + s, b * u + d * v + t, 0]);
}
