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
  for (let face = 0; face < cage.faceCount; face++) {
    let x = 0;
    let y = 0;
    let z = 0;
    for (let corner = cage.starts[face]; corner < cage.starts[face + 1]; corner++) {
      const a = 3 * cage.points[corner];
      const b = 3 * cage.points[cage.next(corner)];
      x += (positions[a + 1] - positions[b + 1]) * (positions[a + 2] + positions[b + 2]);
      y += (positions[a + 2] - positions[b + 2]) * (positions[a] + positions[b]);
      z += (positions[a] - positions[b]) * (positions[a + 1] + positions[b + 1]);
    }
    const size = Math.sqrt(x * x + y * y + z * z) || 1;
    normals[3 * face] = x / size;
    normals[3 * face + 1] = y / size;
    normals[3 * face + 2] = z / size;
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

/** A new vertex for each of the input's in each smooth fan: its source, its point, and the sum of the fan's normals. */
function splitVertices(
  cage: Cage,
  vertices: Uint32Array,
  inputCount: number,
  faceNormals: Float32Array,
): { sources: Uint32Array; points: Uint32Array; ofCorners: Int32Array; sums: Float32Array } {
  const sources = new Uint32Array(vertices.length);
  const points = new Uint32Array(vertices.length);
  const sums = new Float32Array(3 * vertices.length);
  const ofCorners = new Int32Array(vertices.length).fill(-1);
  const latest = new Int32Array(inputCount).fill(-1);
  let count = 0;
  for (let first = 0; first < vertices.length; first++) {
    if (ofCorners[first] >= 0) continue;
    const { corners } = cage.fanOf(first, SHARP);
    const since = count;
    for (const corner of corners) {
      if (latest[vertices[corner]] < since) {
        sources[count] = vertices[corner];
        points[count] = cage.points[corner];
        latest[vertices[corner]] = count++;
      }
      ofCorners[corner] = latest[vertices[corner]];
    }
    for (let axis = 0; axis < 3; axis++) {
      let sum = 0;
      for (const corner of corners) sum += faceNormals[3 * cage.faces[corner] + axis];
      for (let vertex = since; vertex < count; vertex++) sums[3 * vertex + axis] = sum;
    }
  }
  return {
    sources: sources.subarray(0, count),
    points: points.subarray(0, count),
    ofCorners,
    sums: sums.subarray(0, 3 * count),
  };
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
  const inputCount = input.positions.length / 3;
  const { sources, points, ofCorners, sums } = splitVertices(cage, vertices, inputCount, faceNormals);

  let [patches, quads] = [0, 0];
  for (let face = 0; face < cage.faceCount; face++) {
    patches += patchesIn(cage.sizeOf(face));
    if (cage.sizeOf(face) === 4) quads++;
  }
  const indices = new Uint32Array(3 * patches - 2 * quads);
  const edges = new Int32Array(3 * patches).fill(-1);
  const [faceSizes, fans]: number[][] = [[], []];
  let [face, index, slot] = [0, 0, 0];
  const faceCounts = groupSizes.map((count) => {
    const before = faceSizes.length;
    for (const last = face + count; face < last; face++) {
      const start = cage.starts[face];
      const end = cage.starts[face + 1];
      if (end - start === 4) {
        for (let corner = start; corner < end; corner++) indices[index++] = ofCorners[corner];
        edges[slot + 1] = start + 3;
        edges[slot + 2] = start;
        edges[slot + 4] = start + 1;
        edges[slot + 5] = start + 2;
        slot += 6;
        faceSizes.push(4);
        continue;
      }
      const centre = sources.length + fans.push(face) - 1;
      for (let corner = start; corner < end; corner++) {
        indices[index++] = centre;
        indices[index++] = ofCorners[corner];
        indices[index++] = ofCorners[cage.next(corner)];
        edges[slot] = corner;
        slot += 3;
        faceSizes.push(3);
      }
    }
    return faceSizes.length - before;
  });

  const cornersOf = (face: number): Uint32Array =>
    vertices.subarray(cage.starts[face], cage.starts[face + 1]);
  /** An attribute of the new vertices. A centre has the mean of its face's, but the first's value in the first `whole`. */
  const take = (values: ArrayLike<number>, from = sources, whole = 0): Float32Array => {
    const width = values.length / inputCount;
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
    const width = input.skin!.joints.length / inputCount;
    const first = width * (sources.length + fan);
    skin.weights.fill(0, first, first + width);
    centreSkin(input.skin!, width, cornersOf(fans[fan])).forEach(([joint, weight], k) => {
      [skin.joints[first + k], skin.weights[first + k]] = [joint, weight];
    });
  }
  const normals = new Float32Array(sums.length + 3 * fans.length);
  normals.set(sums);
  fans.forEach((face, fan) =>
    normals.set(faceNormals.subarray(3 * face, 3 * face + 3), sums.length + 3 * fan),
  );
  const mesh: MeshData = {
    positions: take(input.positions, points),
    normals: winding > 0 ? normals : normals.map((value) => -value),
    frontFace: winding > 0 ? 'ccw' : 'cw',
    indices,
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
  return { mesh, edges, welded };
}
