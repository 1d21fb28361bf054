// One thread a vertex: finds its place in its patch's pattern, and evaluates the surface there.
#include "lookup.wgsl"
#include "surface.wgsl"
#include "stamp.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> totals: Totals;
@group(0) @binding(2) var<storage> chunks: array<u32>;
@group(0) @binding(3) var<storage> plans: array<Plan>;
@group(0) @binding(4) var<storage> patches: array<vec4u>;
@group(0) @binding(5) var<storage> controls: array<Control>;
@group(0) @binding(6) var<storage> creases: array<Crease>;
@group(0) @binding(7) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(8) var heights: texture_2d<f32>;
@group(0) @binding(9) var heightSampler: sampler;
@group(0) @binding(10) var stamp: texture_2d<f32>;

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

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = threadIndex(invocation);
  if (vertex >= totals.size[VERTEX]) {
    return;
  }
  let index = patchOf(VERTEX, vertex);
  let plan = plans[index];
  let corners = loadCorners(patches[index]);
  var point: PatternPoint;
  if (vertex >= plan.firstInside) {
    point = insidePoint(plan.cuts, vertex - plan.firstInside);
  } else {
    point = borderPoint(plan.cuts, vertex - plan.first[VERTEX]);
  }

  var surface = surfaceAt(corners, ringPoint(point.cut, point.ring, point.side, point.step), point.site);
  if (RICH) {
    pressStamp(&surface);
  }
  let factor = f32(point.cut & FACTOR_MASK) / f32(MAX_FACTOR * ONE);
  vertices[vertex] = packVertex(surface, vec2f(factor, 0));
}
