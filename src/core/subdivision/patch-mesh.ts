/** The cage as patches. A quad is one, and any other face is a fan of triangles round a new vertex at its centre. */
import type { MeshData } from '../types.ts';
import { SHARP, type Cage } from './cage.ts';

export interface PatchMesh {
  mesh: MeshData;
  /** For each slot, the corner of the cage whose edge it is, or -1. */
  edges: Int32Array;
  /** For each vertex, the first at its point. A centre is alone, though it may lie on a corner, as that of an L does. */
  welded: Int32Array;
}

export const patchesIn = (size: number): number => (size === 4 ? 2 : size);

/** Unit normals, by Newell's sum. */
export function faceNormalsOf(cage: Cage, positions: Float32Array): Float32Array {
  const normals = new Float32Array(3 * cage.faceCount);
  const sum = new Float64Array(3);
  for (let face = 0; face < cage.faceCount; face++) {
    sum.fill(0);
    for (let corner = cage.starts[face]; corner < cage.starts[face + 1]; corner++) {
      const [a, b] = [3 * cage.points[corner], 3 * cage.points[cage.next(corner)]];
      for (let axis = 0; axis < 3; axis++) {
        const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
        sum[axis] += (positions[a + u] - positions[b + u]) * (positions[a + v] + positions[b + v]);
      }
    }
    const size = Math.sqrt(sum[0] ** 2 + sum[1] ** 2 + sum[2] ** 2) || 1;
    for (let axis = 0; axis < 3; axis++) normals[3 * face + axis] = sum[axis] / size;
  }
  return normals;
}

/** 1 where the faces run counter-clockwise round the outside, else -1. Normals know best. */
function windingOf(
  { normals, frontFace }: MeshData,
  cage: Cage,
  vertices: Uint32Array,
  faceNormals: Float32Array,
): number {
  let agreement = 0;
  for (let corner = 0; normals && corner < vertices.length; corner++)
    for (let axis = 0; axis < 3; axis++)
      agreement += normals[3 * vertices[corner] + axis] * faceNormals[3 * cage.faces[corner] + axis];
  return Math.sign(agreement) || (frontFace === 'cw' ? -1 : 1);
}

/** A centre follows the joints that weigh most at its face's corners. */
function centreSkin(
  { joints, weights }: NonNullable<MeshData['skin']>,
  width: number,
  vertices: Uint32Array,
): number[][] {
  const sums = new Map<number, number>();
  for (const vertex of vertices)
    for (let at = width * vertex; at < width * (vertex + 1); at++)
      sums.set(joints[at], (sums.get(joints[at]) ?? 0) + weights[at]);
  return [...sums].sort((a, b) => b[1] - a[1]).slice(0, width);
}

/**
 * `vertices` has each corner's vertex of the input. The normals are the cage's own, and differ only across sharp edges.
 * They split the vertices there, and tell each side which way the other faces.
 */
export function patchMeshOf(
  input: MeshData,
  cage: Cage,
  vertices: Uint32Array,
  groupSizes: number[],
  faceNormals: Float32Array,
): PatchMesh {
  const winding = windingOf(input, cage, vertices, faceNormals);
  const [sources, points, normals]: number[][] = [[], [], []];
  const ofCorners = new Int32Array(vertices.length).fill(-1);
  const latest = new Int32Array(input.positions.length / 3).fill(-1);
  for (let first = 0; first < vertices.length; first++) {
    if (ofCorners[first] >= 0) continue;
    const [{ corners }, since] = [cage.fanOf(first, SHARP), sources.length];
    const normal = [0, 0, 0];
    for (const corner of corners)
      for (let axis = 0; axis < 3; axis++)
        normal[axis] += winding * faceNormals[3 * cage.faces[corner] + axis];
    for (const corner of corners) {
      if (latest[vertices[corner]] < since) {
        latest[vertices[corner]] = sources.push(vertices[corner]) - 1;
        points.push(cage.points[corner]);
        normals.push(normal[0], normal[1], normal[2]);
      }
      ofCorners[corner] = latest[vertices[corner]];
    }
  }

  const [indices, faceSizes, edges, fans]: number[][] = [[], [], [], []];
  let face = 0;
  const faceCounts = groupSizes.map((count) => {
    const before = faceSizes.length;
    for (const last = face + count; face < last; face++) {
      const [start, end] = [cage.starts[face], cage.starts[face + 1]];
      if (end - start === 4) {
        for (let corner = start; corner < end; corner++) indices.push(ofCorners[corner]);
        edges.push(-1, start + 3, start, -1, start + 1, start + 2);
        faceSizes.push(4);
        continue;
      }
      const centre = sources.length + fans.push(face) - 1;
      for (let axis = 0; axis < 3; axis++) normals.push(winding * faceNormals[3 * face + axis]);
      for (let corner = start; corner < end; corner++) {
        indices.push(centre, ofCorners[corner], ofCorners[cage.next(corner)]);
        edges.push(corner, -1, -1);
        faceSizes.push(3);
      }
    }
    return faceSizes.length - before;
  });

  const cornersOf = (face: number): Uint32Array =>
    vertices.subarray(cage.starts[face], cage.starts[face + 1]);
  /** An attribute of the new vertices. A centre has the mean of its face's, but the first's value in the first `whole`. */
  const take = (values: ArrayLike<number>, from = sources, whole = 0): Float32Array => {
    const width = values.length / latest.length;
    const taken = new Float32Array(width * (from.length + fans.length));
    for (let vertex = 0; vertex < from.length; vertex++)
      for (let k = 0; k < width; k++) taken[width * vertex + k] = values[width * from[vertex] + k];
    fans.forEach((face, fan) => {
      const corners = cornersOf(face);
      for (let k = 0; k < width; k++) {
        let sum = 0;
        for (const vertex of corners) sum += values[width * (k < whole ? corners[0] : vertex) + k];
        taken[width * (from.length + fan) + k] = sum / corners.length;
      }
    });
    return taken;
  };

  const skin = input.skin && {
    joints: take(input.skin.joints, sources, Infinity),
    weights: take(input.skin.weights),
  };
  for (let fan = 0; skin && fan < fans.length; fan++) {
    const width = input.skin!.joints.length / latest.length;
    const first = width * (sources.length + fan);
    skin.weights.fill(0, first, first + width);
    centreSkin(input.skin!, width, cornersOf(fans[fan])).forEach(([joint, weight], k) => {
      [skin.joints[first + k], skin.weights[first + k]] = [joint, weight];
    });
  }
  const mesh: MeshData = {
    positions: take(input.positions, points),
    normals: Float32Array.from(normals),
    frontFace: winding > 0 ? 'ccw' : 'cw',
    indices: Uint32Array.from(indices),
    faceSizes,
    groupSizes: input.groupSizes && faceCounts,
    skin,
    morphs: input.morphs?.map(({ positions }) => ({ positions: take(positions) })),
    custom: input.custom && take(input.custom, sources, input.customJoints ? 8 : 0),
    customJoints: input.customJoints,
  };
  for (const key of ['uvs', 'colors', 'tangents', 'uvs2'] as const)
    mesh[key] = input[key] && take(input[key]);
  const firstAt = new Int32Array(cage.pointCount);
  for (let vertex = points.length - 1; vertex >= 0; vertex--) firstAt[points[vertex]] = vertex;
  const welded = new Int32Array(points.length + fans.length).map((_, vertex) =>
    vertex < points.length ? firstAt[points[vertex]] : vertex,
  );
  return { mesh, edges: Int32Array.from(edges), welded };
}
