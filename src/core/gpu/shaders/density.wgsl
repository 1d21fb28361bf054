// The factors that a patch asks for. cpu/density.ts does the same on the CPU. Corners are relative to the focus.
#include "falloff.wgsl"
#include "mesh.wgsl"
#include "pattern.wgsl"

fn meanOf(values: vec3f) -> f32 {
  return (values.x + values.y + values.z) / 3;
}

fn distanceFactors(a: vec3f, b: vec3f, c: vec3f) -> vec4f {
  let shares = vec3f(distanceShare(length(a)), distanceShare(length(b)), distanceShare(length(c)));
  return vec4f((shares.yzx + shares.zxy) / 2, meanOf(shares)) * frame.factor;
}

fn edgeFactor(start: vec3f, end: vec3f) -> f32 {
  return max(distance(start, end) * segmentsPerUnit(length(start + end) / 2), 1);
}

fn edgeFactors(a: vec3f, b: vec3f, c: vec3f) -> vec4f {
  let edges = vec3f(edgeFactor(b, c), edgeFactor(c, a), edgeFactor(a, b));
  return vec4f(edges, meanOf(edges));
}

fn distanceToSegment(start: vec2f, end: vec2f) -> f32 {
  let span = end - start;
  return length(start + span * saturate(-dot(start, span) / max(dot(span, span), 1e-30)));
}

fn localFactors(a: vec2f, b: vec2f, c: vec2f) -> vec4f {
  let edges = vec3f(distanceToSegment(b, c), distanceToSegment(c, a), distanceToSegment(a, b));
  let turns = cross(vec3f(a.x, b.x, c.x), vec3f(a.y, b.y, c.y));
  let within = all(turns > vec3f(0)) || all(turns < vec3f(0));
  let distances = vec4f(edges, select(min(edges.x, min(edges.y, edges.z)), 0, within));
  return localShares(distances) * frame.factor;
}

// The greatest depth and bend in any cell of a rectangle.
fn tracksIn(low: vec2f, high: vec2f) -> vec2f {
  var greatest = vec2f(0);
  let first = vec2i(max(low, vec2f(0)));
  let last = vec2i(min(high, vec2f(f32(TRACK_CELLS - 1))));
  for (var row = first.y; row <= last.y; row++) {
    for (var column = first.x; column <= last.x; column++) {
      let cell = row * i32(TRACK_CELLS) + column;
      greatest = max(greatest, unpack2x16unorm(tracks[cell >> 2][cell & 3]));
    }
  }
  return greatest;
}

fn hasTracks(low: vec2f, high: vec2f) -> bool {
  // Shallower marks count as none, since an 8-bit texture cannot hold an exact mid grey.
  return tracksIn(low, high).x > 1.0 / 128;
}

fn trackCell(point: vec4f) -> vec2f {
  return floor(point * mat2x4f(frame.stampU, frame.stampV) * f32(TRACK_CELLS));
}

// For each edge and the inside, whether its bounding rectangle has a mark. Corners are in object space.
fn tracksUnder(first: vec4f, second: vec4f, third: vec4f) -> vec4<bool> {
  let a = trackCell(first);
  let b = trackCell(second);
  let c = trackCell(third);
  return vec4(
    hasTracks(min(b, c), max(b, c)),
    hasTracks(min(c, a), max(c, a)),
    hasTracks(min(a, b), max(a, b)),
    hasTracks(min(a, min(b, c)), max(a, max(b, c))),
  );
}

fn requestFactors(a: vec3f, b: vec3f, c: vec3f) -> vec4f {
  switch (frame.density) {
    case DENSITY_FIXED: { return vec4f(vec3f(frame.factor), frame.insideFactors.x); }
    case DENSITY_DISTANCE: { return distanceFactors(a, b, c); }
    case DENSITY_EDGE: { return edgeFactors(a, b, c); }
    case DENSITY_LOCAL: { return localFactors(a.xz, b.xz, c.xz); }
    default: { return vec4f(1); }
  }
}

// A compiler may assume that there is no NaN, so look at the bits.
fn isNan(values: vec4f) -> vec4<bool> {
  return (bitcast<vec4u>(values) & vec4u(0x7fffffff)) > vec4u(0x7f800000);
}

fn toFixedPoint(factors: vec4f) -> vec4u {
  let clamped = select(clamp(factors, vec4f(1), vec4f(min(frame.maxFactor, f32(MAX_FACTOR)))), vec4f(1), isNan(factors));
  return vec4u(clamped * 65536 + 0.5);
}

fn isDiscarded(given: vec4f) -> bool {
  return frame.density == DENSITY_PERPATCH && any((given.xyz <= vec3f(0)) | isNan(given).xyz);
}

// What half a quad proposes along U and V.
fn quadInside(factors: vec4f) -> vec2f {
  switch (frame.density) {
    case DENSITY_FIXED: { return frame.insideFactors; }
    case DENSITY_PERPATCH: { return factors.wx; }
    default: { return select(factors.ww, factors.zy, isInPixels()); }
  }
}

// `factors` are the density's, and `hooked` what the hooks made of them. Each factor keeps one of the `shares`.
fn requestOf(factors: vec4f, hooked: vec4f, shares: vec4f, kind: u32, culled: bool, discarded: bool) -> vec4u {
  var asked = hooked;
  if (isHalf(kind)) {
    let inside = select(quadInside(factors), hooked.ww, HOOKS_FACTORS && hooked.w != factors.w);
    asked = vec4f(inside.y, hooked.yz, inside.x);
  }
  var request = toFixedPoint(asked * shares);
  if (culled || discarded) {
    request.x = select(request.x, ONE, isHalf(kind));
    request.w = ONE | CULLED | select(0, DROPPED, discarded || frame.cull == CULL_DROP);
  }
  request.w |= kind << SEGMENTS_SHIFT;
  return request;
}
