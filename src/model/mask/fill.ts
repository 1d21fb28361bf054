import { cross, dot, length, subtract, type Vec3 } from '../../core/vector.ts';
import type { Fill } from './marks.ts';
import type { Sheet } from './sheet.ts';

/** A fill starts on a triangle that it is this near to, as a share of the triangle's size and of its coordinates. */
const NEAR = { size: 1e-3, coordinates: 1e-5 };
/** Lets a fill at 0 degrees cross a flat face, whose normals differ by rounding. In radians. */
const LEAST_ANGLE = 1e-3;

/** The triangle under the fill's point. There is none if that lies on another mesh. */
function startOf(sheet: Sheet, { point, towards }: Fill): number | undefined {
  let [start, nearest] = [undefined as number | undefined, Infinity];
  sheet.triangles.forEach((triangle, index) => {
    const normal = sheet.normalOf(triangle);
    if (!normal || dot(normal, towards) <= 0) return;
    const points = sheet.pointsOf(triangle);
    const edges = points.map((from, k) => subtract(points[(k + 1) % 3], from));
    const turn = Math.sign(dot(cross(edges[0], edges[1]), normal));
    const outside = edges.map(
      (edge, k) => (turn * dot(cross(edge, normal), subtract(point, points[k]))) / length(edge),
    );
    const distance = Math.max(Math.abs(dot(subtract(point, points[0]), normal)), ...outside);
    const isNear = distance < NEAR.size * length(edges[0]) + NEAR.coordinates * length(point);
    if (isNear && distance < nearest) [start, nearest] = [index, distance];
  });
  return start;
}

export function fill(sheet: Sheet, mark: Fill): void {
  const start = startOf(sheet, mark);
  if (start === undefined) return;
  const { triangles, twins } = sheet;
  const leastCosine = Math.cos(Math.min((mark.angle * Math.PI) / 180 + LEAST_ANGLE, Math.PI));
  const reached = new Map<number, Vec3>([[start, sheet.normalOf(triangles[start])!]]);
  // The loop visits the entries that it adds.
  for (const [index, normal] of reached) {
    triangles[index].isMasked = !mark.erases;
    for (const twin of twins.subarray(3 * index, 3 * index + 3)) {
      const next = Math.floor(twin / 3);
      if (twin < 0 || reached.has(next)) continue;
      const nextNormal = sheet.normalOf(triangles[next]) ?? normal;
      if (dot(normal, nextNormal) >= leastCosine) reached.set(next, nextNormal);
    }
  }
}
