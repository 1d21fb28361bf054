/** Meshes, maps and cameras for the benchmark and the tests. */
import type { HeightMap, Result, View } from '../core/types.ts';
import { cross, dot, length, scale, subtract, type Vec3 } from '../core/vector.ts';

export type IndexedMesh = Result;

/** Numbers from 0 to 1, by the mulberry32 generator. */
export function seededRandom(seed: number): () => number {
  return () => {
    let bits = (seed = (seed + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

export const randomMap = (width: number, height: number, seed = 1): HeightMap => ({
  width,
  height,
  data: new Float32Array(width * height).map(seededRandom(seed)),
});

/** A grid over UV 0 to 1. Where `at` meets itself, there is a seam. */
export function parametric(
  columns: number,
  rows: number,
  at: (u: number, v: number) => [position: Vec3, normal: Vec3],
): IndexedMesh {
  const count = (columns + 1) * (rows + 1);
  const mesh = {
    positions: new Float32Array(3 * count),
    normals: new Float32Array(3 * count),
    uvs: new Float32Array(2 * count),
    indices: new Uint32Array(6 * columns * rows),
  };
  for (let row = 0, vertex = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++, vertex++) {
      const [position, normal] = at(column / columns, row / rows);
      mesh.positions.set(position, 3 * vertex);
      mesh.normals.set(normal, 3 * vertex);
      mesh.uvs.set([column / columns, row / rows], 2 * vertex);
      const above = vertex + columns + 1;
      if (row < rows && column < columns) {
        mesh.indices.set(
          [vertex, above, vertex + 1, vertex + 1, above, above + 1],
          6 * (row * columns + column),
        );
      }
    }
  }
  return mesh;
}

/** Faces +Y, and spans -size/2 to size/2 in X and Z. */
export const plane = (columns: number, rows = columns, size = 1): IndexedMesh =>
  parametric(columns, rows, (u, v) => [
    [(u - 0.5) * size, 0, (v - 0.5) * size],
    [0, 1, 0],
  ]);

/** Closed, with a seam, and triangles of no area at its poles. */
export const sphere = (columns: number, rows: number): IndexedMesh =>
  parametric(columns, rows, (u, v) => {
    const [around, up] = [2 * Math.PI * u, Math.PI * v];
    const point: Vec3 = [Math.sin(up) * Math.cos(around), -Math.cos(up), Math.sin(up) * Math.sin(around)];
    return [point, point];
  });

/** Closed, with two seams. Its ring has radius 1. */
export const torus = (columns: number, rows: number, tube = 0.4): IndexedMesh =>
  parametric(columns, rows, (u, v) => {
    const [around, up] = [2 * Math.PI * u, 2 * Math.PI * v];
    const [x, z, out] = [Math.cos(around), Math.sin(around), Math.cos(up)];
    return [
      [x * (1 + tube * out), tube * Math.sin(up), z * (1 + tube * out)],
      [x * out, Math.sin(up), z * out],
    ];
  });

/** A right-handed perspective camera, with Y up. */
export function lookAt(
  eye: Vec3,
  target: Vec3,
  fov = 0.8,
  viewportHeight = 1080,
): Required<Pick<View, 'view' | 'projection' | 'viewportHeight'>> {
  const unit = (vector: Vec3): Vec3 => scale(vector, 1 / length(vector));
  const back = unit(subtract(eye, target));
  const right = unit(cross([0, 1, 0], back));
  const axes = [right, cross(back, right), back];
  const focal = 1 / Math.tan(fov / 2);
  return {
    view: [
      ...[0, 1, 2].flatMap((k) => [...axes.map((axis) => axis[k]), 0]),
      ...axes.map((axis) => -dot(axis, eye)),
      1,
    ],
    projection: [focal, 0, 0, 0, 0, focal, 0, 0, 0, 0, -1, -1, 0, 0, -0.01, 0],
    viewportHeight,
  };
}
