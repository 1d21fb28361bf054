import { addScaled, blend, dot, length, subtract, type Vec3 } from '../../core/vector.ts';
import type { BrushMark } from './marks.ts';
import type { Sheet } from './sheet.ts';

/** In radii: edges near the mark's outline are halved down to the first, and none below the second is cut. */
const [OUTLINE_EDGE, SHORTEST_EDGE] = [0.4, 0.04];
/** The outline takes an edge's end if it passes this near, as a cut there would leave a sliver. */
const SNAP = 0.1;
/** Edges shorter than this share of their coordinates would collapse in 32 bits when they are tessellated. */
const PRECISION = 1e-4;

/** How far a point is outside the mark. Past `reach`, it may give any value that is past it too. */
function distanceFrom({ points, radius }: BrushMark): (point: Vec3, reach: number) => number {
  const middle = points[points.length >> 1];
  const bound = radius + points.reduce((most, point) => Math.max(most, length(subtract(point, middle))), 0);
  const steps = points.map((point, k) => subtract(points[k + 1] ?? point, point));
  return (point, reach) => {
    const least = length(subtract(point, middle)) - bound;
    if (least > reach) return least;
    let nearest = Infinity;
    steps.forEach((step, k) => {
      const offset = subtract(point, points[k]);
      const along = Math.min(Math.max(dot(offset, step) / dot(step, step) || 0, 0), 1);
      nearest = Math.min(nearest, length(addScaled(offset, step, -along)));
    });
    return nearest - radius;
  };
}

/** Cuts the triangles along the mark's outline, so that a face of two triangles takes a stroke as well as a scan does. */
export function paint(sheet: Sheet, mark: BrushMark): void {
  const distanceOf = distanceFrom(mark);
  const shortest = Math.max(SHORTEST_EDGE * mark.radius, PRECISION * length(mark.points[0]));
  sheet.cut(
    (from, to) => {
      const span = subtract(to, from);
      const size = length(span);
      if (size < Math.max(OUTLINE_EDGE * mark.radius, shortest)) return undefined;
      return Math.abs(distanceOf(addScaled(from, span, 0.5), size)) < size ? 0.5 : undefined;
    },
    { repeats: true },
  );
  sheet.cut(
    (from, to) => {
      const size = length(subtract(to, from));
      if (size < shortest) return undefined;
      const start = distanceOf(from, size);
      const share = Math.abs(start) < size ? start / (start - distanceOf(to, 2 * size)) : 0;
      return share > SNAP && share < 1 - SNAP ? share : undefined;
    },
    { repeats: false },
  );
  for (const triangle of sheet.triangles) {
    if (distanceOf(blend(sheet.pointsOf(triangle), [1 / 3, 1 / 3, 1 / 3]), 0) > 0) continue;
    // The far side of a thin wall is within the brush too.
    if (dot(sheet.normalOf(triangle) ?? mark.towards, mark.towards) > 0) triangle.isMasked = !mark.erases;
  }
}
