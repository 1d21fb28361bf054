import type { Vec3 } from '../../../../io/project/document.ts';

/** A sphere's six faces laid out three by two, with a margin round each so that filtering stays on it. */
export const ATLAS_COLUMNS = 3;
export const ATLAS_ROWS = 2;
const FACE_FILL = 0.94;

/** The length on a unit sphere that one unit of u covers. */
export const ATLAS_WIDTH = ((Math.PI / 2) * ATLAS_COLUMNS) / FACE_FILL;

const FACES: ((a: number, b: number) => Vec3)[] = [
  (a, b) => [1, b, a],
  (a, b) => [-1, b, -a],
  (a, b) => [a, 1, b],
  (a, b) => [a, -1, -b],
  (a, b) => [-a, b, 1],
  (a, b) => [a, b, -1],
];

/** s and t run from -1 to 1 in equal angles, which keeps texels nearly one size. */
export function faceDirection(face: number, s: number, t: number): Vec3 {
  const direction = FACES[face](Math.tan((s * Math.PI) / 4), Math.tan((t * Math.PI) / 4));
  const length = Math.sqrt(direction[0] ** 2 + direction[1] ** 2 + direction[2] ** 2);
  for (let axis = 0; axis < 3; axis++) direction[axis] /= length;
  return direction;
}

export function faceUv(face: number, s: number, t: number): [u: number, v: number] {
  return [
    ((face % ATLAS_COLUMNS) + 0.5 + (s * FACE_FILL) / 2) / ATLAS_COLUMNS,
    (Math.floor(face / ATLAS_COLUMNS) + 0.5 + (t * FACE_FILL) / 2) / ATLAS_ROWS,
  ];
}

export function atlasDirection(u: number, v: number): Vec3 {
  const column = Math.floor(u * ATLAS_COLUMNS);
  const row = Math.floor(v * ATLAS_ROWS);
  const s = (2 * (u * ATLAS_COLUMNS - column) - 1) / FACE_FILL;
  const t = (2 * (v * ATLAS_ROWS - row) - 1) / FACE_FILL;
  return faceDirection(row * ATLAS_COLUMNS + column, s, t);
}
