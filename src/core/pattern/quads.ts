/**
 * Direct3D 11's quad pattern: a grid of inside points, numbered row by row, and a strip between it and each edge.
 * The cells' diagonals point to the middle, except in a middle row, where all fall, and a middle column, where the rest rise:
 *
 *   \ \ / / /
 *   \ \ \ \ \
 *   / / / \ \
 */

/** The triangles of a grid with this many cells each way, as numbers of its points. */
export function gridTriangles(columns: number, rows: number): number[] {
  const triangles: number[] = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [across, up] = [2 * column + 1 - columns, 2 * row + 1 - rows];
      const rises = Number(up !== 0 && across * up >= 0);
      const [lower, upper] = [row, row + 1].map((line) => line * (columns + 1) + column);
      triangles.push(lower, lower + 1, upper + rises, upper + 1, upper, lower + 1 - rises);
    }
  }
  return triangles;
}
