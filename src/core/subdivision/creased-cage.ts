/** A mesh's polygons, joined into a cage with its creases. */
import { edgeStart } from '../mesh/sites.ts';
import { dot, vec3At, type Vec3 } from '../vector.ts';
import { Cage, SHARP } from './cage.ts';
import { faceNormalsOf } from './patch-mesh.ts';
import { edgeKey, polygonsOf, type Input, type Polygons } from './polygons.ts';

export interface CreasedCage extends Polygons {
  cage: Cage;
  /** Each corner's vertex of the input. */
  vertices: Uint32Array;
  faceNormals: Float32Array;
  /** The given creases that are no edges. */
  strayCreases: number;
}

/** Edges that fold by more than `creaseAngle` are sharp. */
export function creasedCageOf(input: Input, creaseAngle: number): CreasedCage {
  const polygons = polygonsOf(input);
  const vertices = new Uint32Array(polygons.slots.length);
  const points = new Uint32Array(vertices.length);
  for (let corner = 0; corner < points.length; corner++) {
    vertices[corner] = input.indices[edgeStart(polygons.slots[corner])];
    points[corner] = input.points[vertices[corner]];
  }
  const cage = new Cage(points, polygons.starts, input.points.length);
  const unused = new Set(input.creases.keys());
  const isEnd = new Uint8Array(cage.pointCount);
  for (const key of unused) isEnd[key % 2 ** 26] = 1;
  const keyAt = (start: number, end: number): number =>
    isEnd[Math.max(start, end)] ? edgeKey(start, end) : -1;
  for (let corner = 0; corner < points.length; corner++) {
    const key = keyAt(points[corner], points[cage.next(corner)]);
    if (key >= 0) unused.delete(key);
  }
  if (input.creases.size > 0) cage.sharpen((start, end) => input.creases.get(keyAt(start, end)) ?? 0);

  const faceNormals = faceNormalsOf(cage, input.mesh.positions);
  const cosine = Math.cos(creaseAngle);
  const normalAt = (corner: number): Vec3 => vec3At(faceNormals, 3 * cage.faces[corner]);
  if (cosine > -1)
    cage.sharpen((_, __, corner) =>
      dot(normalAt(corner), normalAt(cage.twins[corner])) < cosine - 1e-6 ? SHARP : 0,
    );
  return { ...polygons, cage, vertices, faceNormals, strayCreases: unused.size };
}
