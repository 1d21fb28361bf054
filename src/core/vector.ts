export type Vec3 = [number, number, number];

export const vec3At = (values: ArrayLike<number>, offset: number): Vec3 => [
  values[offset],
  values[offset + 1],
  values[offset + 2],
];
export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, by: number): Vec3 => [a[0] * by, a[1] * by, a[2] * by];
export const addScaled = (a: Vec3, b: Vec3, by: number): Vec3 => [
  a[0] + b[0] * by,
  a[1] + b[1] * by,
  a[2] + b[2] * by,
];
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vec3): number => Math.sqrt(dot(a, a));
export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** The weighted sum of three vectors. */
export function blend(vectors: Vec3[], weights: Vec3): Vec3 {
  // This is the CPU's hottest function, and destructuring an array would run its iterator.
  const { 0: a, 1: b, 2: c } = vectors;
  const { 0: u, 1: v, 2: w } = weights;
  return [a[0] * u + b[0] * v + c[0] * w, a[1] * u + b[1] * v + c[1] * w, a[2] * u + b[2] * v + c[2] * w];
}

/** Normalises a sum of unit vectors, which may have cancelled. */
export function unitOr(a: Vec3, fallback: Vec3): Vec3 {
  const squared = dot(a, a);
  return squared > 1e-8 ? scale(a, 1 / Math.sqrt(squared)) : fallback;
}

export const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Matrices are column-major. */
export const transformDirection = (m: ArrayLike<number>, a: Vec3): Vec3 => [
  m[0] * a[0] + m[4] * a[1] + m[8] * a[2],
  m[1] * a[0] + m[5] * a[1] + m[9] * a[2],
  m[2] * a[0] + m[6] * a[1] + m[10] * a[2],
];

export function transformPoint(matrix: ArrayLike<number>, point: Vec3): Vec3 {
  const turned = transformDirection(matrix, point);
  return [turned[0] + matrix[12], turned[1] + matrix[13], turned[2] + matrix[14]];
}

export function multiply(a: ArrayLike<number>, b: ArrayLike<number>): number[] {
  return Array.from({ length: 16 }, (_, i) => {
    const row = i % 4;
    const column = i - row;
    return (
      a[row] * b[column] +
      a[row + 4] * b[column + 1] +
      a[row + 8] * b[column + 2] +
      a[row + 12] * b[column + 3]
    );
  });
}
