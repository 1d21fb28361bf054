// One thread a triangle: looks it up in the tables of pattern/tables.ts.
#include "lookup.wgsl"
#include "mesh.wgsl"

struct PatternTables {
  // For each ring and edge, a bit for each step of the strip between them, set if it is along the edge.
  outerStrips: array<vec4u, MAX_FACTOR * MAX_FACTOR>,
  innerTriangles: array<u32>,
}

@group(0) @binding(0) var<uniform> totals: Totals;
@group(0) @binding(1) var<storage> chunks: array<u32>;
@group(0) @binding(2) var<storage> plans: array<Plan>;
@group(0) @binding(3) var<storage> sources: array<u32>;
@group(0) @binding(4) var<storage> starts: array<u32>;
@group(0) @binding(5) var<storage> tables: PatternTables;
@group(0) @binding(6) var<storage, read_write> indices: array<u32>;
@group(0) @binding(7) var<uniform> frame: Frame;

fn cornerVertex(firstSite: u32, corner: u32) -> u32 {
  return starts[sources[firstSite + select(corner, corner - 3, corner >= 3)] >> 1];
}

// The vertex `step` segments along an edge, its corners included.
fn edgeVertex(firstSite: u32, side: u32, segments: u32, step: u32) -> u32 {
  if (step == 0 || step == segments) {
    return cornerVertex(firstSite, side + select(2u, 1u, step == 0));
  }
  let source = sources[firstSite + 3 + side];
  return starts[source >> 1] + select(step, segments - step, (source & 1) != 0) - 1;
}

fn outerTriangle(firstSite: u32, plan: Plan, number: u32) -> vec3u {
  let segments = segmentsOf(plan.cuts);
  let ring = segments.w - 2;
  let strips = segments.xy + ring;
  let past = vec2u(number) >= vec2u(strips.x, strips.x + strips.y);
  let side = u32(past.x) + u32(past.y);
  let step = number - dot(vec2u(past), strips);
  let edge = select(select(segments.x, segments.y, past.x), segments.z, past.y);

  let strip = tables.outerStrips[ring * MAX_FACTOR + edge - 1];
  let word = vec4u(step >> 5);
  let words = vec4u(0, 1, 2, 3);
  let current = dot(select(vec4u(0), strip, words == word), vec4u(1));
  let bit = 1u << (step & 31);
  let edgeStep = countOneBits(current & (bit - 1)) + dot(countOneBits(select(vec4u(0), strip, words < word)), vec4u(1));

  let around = side * ring + step - edgeStep + vec2u(0, 1);
  let onRing = plan.firstInside + pointsInside(ring) + select(around, vec2u(0), around >= vec2u(3 * ring));
  var second = onRing.y;
  if ((current & bit) != 0) {
    second = edgeVertex(firstSite, side, edge, edgeStep + 1);
  }
  return vec3u(edgeVertex(firstSite, side, edge, edgeStep), second, onRing.x);
}

fn innerTriangle(plan: Plan, number: u32) -> vec3u {
  let packed = tables.innerTriangles[plan.firstInnerTriangle + number];
  return plan.firstInside + (packed & 0xfff) + vec3u(OFFSET_BIAS, (packed >> 12) & 0x3ff, packed >> 22) - OFFSET_BIAS;
}

fn triangleAt(triangle: u32) -> vec3u {
  let index = patchOf(TRIANGLE, triangle);
  let plan = plans[index];
  let firstSite = SITES_PER_PATCH * index;
  let segments = segmentsOf(plan.cuts);
  if (segments.w == 1) {
    return vec3u(cornerVertex(firstSite, 0), cornerVertex(firstSite, 1), cornerVertex(firstSite, 2));
  }
  let number = triangle - plan.first[TRIANGLE];
  let outerCount = segments.x + segments.y + segments.z + 3 * (segments.w - 2);
  if (number < outerCount) {
    return outerTriangle(firstSite, plan, number);
  }
  return innerTriangle(plan, number - outerCount);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let triangle = threadIndex(invocation);
  if (triangle >= totals.size[TRIANGLE]) {
    return;
  }
  let corners = triangleAt(triangle);
  let first = 3 * frame.pokeFactor * triangle;
  indices[first] = corners.x;
  indices[first + 1] = corners.y;
  indices[first + 2] = corners.z;
}
