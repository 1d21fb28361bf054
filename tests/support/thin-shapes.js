import { readFileSync } from 'node:fs';
import { cross, length, subtract } from '../../src/core/vector.ts';
import { parametric, tuples } from './meshes.js';

/** Two triangles, one unit wide. The map repeats once in `period` units along it. */
export const road = (long, period = 1) => {
  const mesh = parametric(1, 1, (u, v) => [
    [long * u, 0, v],
    [0, 1, 0],
  ]);
  return { ...mesh, uvs: mesh.uvs.map((value, i) => (i % 2 ? value : (value * long) / period)) };
};

export function readStl(path) {
  const bytes = readFileSync(path);
  const count = bytes.readUInt32LE(80);
  if (bytes.length === 84 + 50 * count) {
    const at = (i) => 96 + 50 * Math.floor(i / 9) + 4 * (i % 9);
    return { positions: new Float32Array(9 * count).map((_, i) => bytes.readFloatLE(at(i))) };
  }
  const vertices = [...String(bytes).matchAll(/vertex\s+(\S+)\s+(\S+)\s+(\S+)/g)];
  return { positions: Float32Array.from(vertices.flatMap((match) => match.slice(1))) };
}

/** Each triangle's edges' lengths and its area. */
export function measureTriangles({ positions, indices }) {
  const points = tuples(positions);
  return tuples(indices ?? Uint32Array.from(points.keys())).map((corners) => {
    const edges = corners.map((corner, k) => subtract(points[corner], points[corners[(k + 1) % 3]]));
    return { lengths: edges.map(length), area: length(cross(edges[0], edges[1])) / 2 };
  });
}

/** The fewest triangles with no edge above this length: each input triangle needs enough for its area, and for its outline. */
export const leastTriangles = (mesh, edge) =>
  measureTriangles(mesh).reduce((sum, { lengths, area }) => {
    const segments = lengths.reduce((count, side) => count + Math.ceil(side / edge), 0);
    return sum + Math.max(area / ((Math.sqrt(3) / 4) * edge ** 2), segments - 2);
  }, 0);

/** A closed cup round the Y axis, 40 in radius and 90 high, with fans for its two floors. */
export function cup(sides, wall) {
  const profile = [
    [0, 0],
    [40, 0],
    [40, 90],
    [40 - wall, 90],
    [40 - wall, wall],
    [0, wall],
  ];
  const at = (ring, side) => {
    const [[radius, y], angle] = [profile[ring], (2 * Math.PI * (side % sides)) / sides];
    return [radius * Math.cos(angle) + 0, y, radius * Math.sin(angle) + 0];
  };
  const corners = [];
  for (let ring = 0; ring < 5; ring++) {
    for (let side = 0; side < sides; side++) {
      if (ring > 0) corners.push(at(ring, side), at(ring + 1, side + 1), at(ring, side + 1));
      if (ring < 4) corners.push(at(ring, side), at(ring + 1, side), at(ring + 1, side + 1));
    }
  }
  return { positions: Float32Array.from(corners.flat()) };
}

/** Over the mesh with equal positions as one: the edges without exactly one triangle each way, and those of no length. */
export function countFaults({ positions, indices }) {
  const places = new Map();
  const ids = tuples(positions).map(
    (point) => places.get(`${point}`) ?? places.set(`${point}`, places.size).size - 1,
  );
  const uses = new Map();
  indices.forEach((from, i) => {
    const key = ids[from] * ids.length + ids[indices[i % 3 < 2 ? i + 1 : i - 2]];
    uses.set(key, (uses.get(key) ?? 0) + 1);
  });
  const reverse = (key) => (key % ids.length) * ids.length + Math.floor(key / ids.length);
  return [...uses].filter(([key, count]) => count > 1 || reverse(key) === key || !uses.has(reverse(key)))
    .length;
}
