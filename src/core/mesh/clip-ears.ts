import { add, cross, dot, subtract, type Vec3 } from '../vector.ts';

/** Triangles that cover a polygon, concave or not, with its winding. They use every corner, so that no edge opens. */
export function clipEars(points: Vec3[]): number[] {
  const turn = (a: number, b: number, c: number): Vec3 =>
    cross(subtract(points[b], points[a]), subtract(points[c], points[a]));
  const left = points.map((_, k) => k);
  const normal = left.slice(2).reduce((sum, k) => add(sum, turn(0, k - 1, k)), [0, 0, 0] as Vec3);
  const side = (a: number, b: number, c: number): number => dot(turn(a, b, c), normal);
  const triangles: number[] = [];
  for (let at = 0, misses = 0; left.length > 2; at = (at + 1) % left.length) {
    const [a, b, c] = [-1, 0, 1].map((step) => left.at((at + step) % left.length)!);
    const isInside = (k: number): boolean =>
      k !== a && k !== b && k !== c && side(c, a, k) >= 0 && side(a, b, k) > 0 && side(b, c, k) > 0;
    // A polygon that crosses itself may have no ear.
    if (misses++ < left.length && (side(a, b, c) <= 0 || left.some(isInside))) continue;
    triangles.push(a, b, c);
    left.splice(at, 1);
    misses = misses > left.length + 1 ? misses : 0;
  }
  return triangles;
}
