import { parametric } from '../../src/bench/shapes.ts';
import { findEdgeFaults } from '../../src/core/mesh/edge-faults.ts';

export { lookAt, parametric, plane, randomMap, seededRandom, sphere, torus } from '../../src/bench/shapes.ts';

export const openEdges = (mesh) => findEdgeFaults(mesh).open.length / 2;
export const triangleCount = ({ indices }) => indices.length / 3;

export const tuples = (values, width = 3) =>
  Array.from({ length: values.length / width }, (_, i) => [...values.subarray(width * i, width * (i + 1))]);

export function largestDifference(a, b) {
  if (a.length !== b.length) return Infinity;
  let largest = 0;
  for (let i = 0; i < a.length; i++) largest = Math.max(largest, Math.abs(a[i] - b[i]));
  return largest;
}

export const mapOf = (width, height, at) => ({
  width,
  height,
  data: new Float32Array(width * height).map((_, i) =>
    at(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height),
  ),
});

export const fixed = (factor, inside) => ({ mode: 'fixed', factor, ...(inside && { inside }) });
/** Displacements: of everything alike, and of one point in the middle. */
export const raised = (scale) => ({ map: mapOf(1, 1, () => 1), scale });
export const spiked = (scale) => ({
  map: mapOf(64, 64, (u, v) => Math.max(1 - 10 * Math.hypot(u - 0.5, v - 0.5), 0)),
  scale,
});

export const colorMapOf = (width, height, at) => ({
  width,
  height,
  data: new Float32Array(4 * width * height).map(
    (_, i) => at((((i >> 2) % width) + 0.5) / width, (Math.floor(i / 4 / width) + 0.5) / height)[i % 4],
  ),
});

export function merge(meshes) {
  const joined = (key) => Float32Array.from(meshes.flatMap((mesh) => [...mesh[key]]));
  let next = 0;
  const indices = meshes.flatMap((mesh) => {
    const first = next;
    next += mesh.positions.length / 3;
    return [...mesh.indices].map((index) => index + first);
  });
  return {
    positions: joined('positions'),
    normals: joined('normals'),
    uvs: joined('uvs'),
    indices: Uint32Array.from(indices),
  };
}

/** From -1 to 1, with hard edges and the whole UV square on each face. */
export const cube = () =>
  merge(
    [0, 1, 2].flatMap((axis) =>
      [1, -1].map((sign) => {
        const turned = (vector) => vector.map((_, k) => vector[(k + axis) % 3]);
        return parametric(1, 1, (u, v) => [
          turned([sign * (2 * u - 1), sign, 2 * v - 1]),
          turned([0, sign, 0]),
        ]);
      }),
    ),
  );

/** A smooth wall of radius 1 between flat caps. */
export function cylinder(sides) {
  const around = (u, radius, y) => [
    radius * Math.cos(2 * Math.PI * u),
    y,
    radius * Math.sin(2 * Math.PI * u),
  ];
  return merge([
    parametric(sides, 1, (u, v) => [around(u, 1, 2 * v - 1), around(u, 1, 0)]),
    parametric(sides, 1, (u, v) => [around(u, v, -1), [0, -1, 0]]),
    parametric(sides, 1, (u, v) => [around(u, 1 - v, 1), [0, 1, 0]]),
  ]);
}

export function unindexed({ positions, normals, uvs, indices }) {
  const spread = (values, width) =>
    values &&
    Float32Array.from(
      [...indices].flatMap((index) => [...values.subarray(width * index, width * (index + 1))]),
    );
  return { positions: spread(positions, 3), normals: spread(normals, 3), uvs: spread(uvs, 2) };
}

/** Reads an OBJ of triangles with UVs, unindexed. */
export function parseObj(text) {
  const rows = (key) =>
    text
      .split('\n')
      .filter((line) => line.startsWith(`${key} `))
      .map((line) => line.trim().split(/\s+/).slice(1));
  const corners = rows('f')
    .flat()
    .map((corner) => corner.split('/'));
  const gather = (table, column) => Float32Array.from(corners.flatMap((corner) => table[corner[column] - 1]));
  return { positions: gather(rows('v'), 0), uvs: gather(rows('vt'), 1) };
}

/** Makes a quad of each chosen cell of a mesh made of `parametric` grids. */
export function withQuads(mesh, isChosen = () => true) {
  const faces = tuples(mesh.indices, 6).flatMap(([a, b, c, , , d], cell) =>
    isChosen(cell)
      ? [[a, b, d, c]]
      : [
          [a, b, c],
          [c, b, d],
        ],
  );
  return { ...mesh, indices: Uint32Array.from(faces.flat()), faceSizes: faces.map(({ length }) => length) };
}
