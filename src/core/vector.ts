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
export const blend = ([a, b, c]: Vec3[], weights: Vec3): Vec3 =>
  addScaled(addScaled(scale(a, weights[0]), b, weights[1]), c, weights[2]);

/** Normalises a sum of unit vectors, which may have cancelled. */
export function unitOr(a: Vec3, fallback: Vec3): Vec3 {
  const squared = dot(a, a);
  return squared > 1e-8 ? scale(a, 1 / Math.sqrt(squared)) : fallback;
}

export const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Matrices are column-major. */
export const transformDirection = (matrix: ArrayLike<number>, direction: Vec3): Vec3 =>
  blend([vec3At(matrix, 0), vec3At(matrix, 4), vec3At(matrix, 8)], direction);

export const transformPoint = (matrix: ArrayLike<number>, point: Vec3): Vec3 =>
  add(transformDirection(matrix, point), vec3At(matrix, 12));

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
