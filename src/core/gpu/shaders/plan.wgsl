// Writes where a patch's output lies, and counts the patch for the statistics.
// Needs the bindings `plans`, `starts` and `resolvedFactors`.
#include "cuts.wgsl"

var<workgroup> blockCounters: Counters;

// Where the triangles within a ring of this many segments start in the table: the sum of 3s²/2, rounded down.
fn innerTableStart(ring: u32) -> u32 {
  return ((ring - 1) * ring * (2 * ring - 1) / 2 - (ring >> 1)) / 2;
}

// A patch's vertices are its corners, then its edges, then its inside.
fn writePlan(index: u32, cuts: vec4u, first: vec2u) {
  let corners = cornerPoints(cuts);
  let edges = edgePoints(cuts);
  let third = first.y + corners.x + corners.y;
  let fifth = third + corners.z + edges.x;
  starts[3 * index] = vec2u(first.y, first.y + corners.x);
  starts[3 * index + 1] = vec2u(third, third + corners.z);
  starts[3 * index + 2] = vec2u(fifth, fifth + edges.y);
  let kind = requestedKind(resolvedFactors[index]);
  let inner = select(kind << KIND_SHIFT, innerTableStart(max(segmentsOf(cuts).w, 2) - 2), kind == KIND_TRIANGLE);
  plans[index] = Plan(cuts, first, fifth + edges.y + edges.z, inner);
}

fn countPatch(cuts: vec4u) {
  if ((cuts.w & CULLED) != 0) {
    atomicAdd(&blockCounters.culled, 1);
  }
  if ((cuts.w & DROPPED) == 0) {
    let factors = cuts & vec4u(FACTOR_MASK);
    atomicMax(&blockCounters.leastFactor, ~min(min(factors.x, factors.y), min(factors.z, factors.w)));
    atomicMax(&blockCounters.greatestFactor, max(max(factors.x, factors.y), max(factors.z, factors.w)));
    atomicAdd(&blockCounters.histogram[firstLeadingBit(2 * factors.w - 1) - 16], 1);
  }
}
