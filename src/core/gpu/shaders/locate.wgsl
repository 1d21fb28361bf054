// From a vertex of the output to its place in its patch's pattern.
#include "lookup.wgsl"
#include "mesh.wgsl"

struct PatternPoint {
  cut: u32,
  ring: u32,
  side: u32,
  step: u32,
  site: u32,
}

fn insidePoint(cuts: vec4u, number: u32) -> PatternPoint {
  let segments = segmentsOf(cuts).w;
  // Inverts pointsInside. Rings differ by two segments, so parity settles the rest.
  let estimate = u32(sqrt(f32(number) * (4.0 / 3) + 0.5)) + 1;
  let ringSegments = estimate - ((estimate ^ segments) & 1);
  let around = number - pointsInside(ringSegments);
  let side = u32(around >= ringSegments) + u32(around >= 2 * ringSegments);
  return PatternPoint(cuts.w, (segments - ringSegments) >> 1, side, around - side * ringSegments, INSIDE);
}

fn borderPoint(cuts: vec4u, number: u32) -> PatternPoint {
  let corners = cornerPoints(cuts);
  let cornerCount = corners.x + corners.y + corners.z;
  if (number < cornerCount) {
    let corner = u32(number >= corners.x) + u32(number >= corners.x + corners.y);
    // Corner k starts side k + 2.
    return PatternPoint(cuts.w, 0, select(corner - 1, 2, corner == 0), 0, corner);
  }
  let edges = edgePoints(cuts);
  let along = number - cornerCount;
  let past = vec2u(along) >= vec2u(edges.x, edges.x + edges.y);
  let side = u32(past.x) + u32(past.y);
  let cut = select(select(cuts.x, cuts.y, past.x), cuts.z, past.y);
  return PatternPoint(cut, 0, side, along + 1 - dot(vec2u(past), edges.xy), 3 + side);
}

fn pointOf(plan: Plan, vertex: u32) -> PatternPoint {
  if (vertex >= plan.firstInside) {
    return insidePoint(plan.cuts, vertex - plan.firstInside);
  }
  return borderPoint(plan.cuts, vertex - plan.first[VERTEX]);
}

fn weightsOf(point: PatternPoint) -> vec3f {
  return ringPoint(point.cut, point.ring, point.side, point.step);
}
