// The factors that a patch asks for: cpu/density.ts, on the GPU. Corners are relative to the focus.

fn meanOf(values: vec3f) -> f32 {
  return (values.x + values.y + values.z) / 3;
}

fn distanceFactors(a: vec3f, b: vec3f, c: vec3f) -> vec4f {
  let distances = vec3f(length(a), length(b), length(c));
  let shares = clamp(1 - (distances - frame.near) / (frame.far - frame.near), vec3f(0.01), vec3f(1));
  return vec4f((shares.yzx + shares.zxy) / 2, meanOf(shares)) * frame.factor;
}

fn edgeFactor(start: vec3f, end: vec3f) -> f32 {
  let away = select(max(length(start + end) / 2, 1e-12), 1, frame.orthographic != 0);
  return max(distance(start, end) * frame.edgeScale / away, 1);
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
  return (1 - smoothstep(vec4f(frame.near), vec4f(frame.far), distances)) * frame.factor;
}

fn hasTracks(low: vec2f, high: vec2f) -> bool {
  let first = vec2i(max(low, vec2f(0)));
  let last = vec2i(min(high, vec2f(f32(TRACK_CELLS - 1))));
  for (var row = first.y; row <= last.y; row++) {
    for (var column = first.x; column <= last.x; column++) {
      let cell = row * i32(TRACK_CELLS) + column;
      if (tracks[cell >> 2][cell & 3] != 0) {
        return true;
      }
    }
  }
  return false;
}

// For each edge and the inside, whether its bounding rectangle has a mark. Corners are in object space.
fn tracksUnder(first: vec4f, second: vec4f, third: vec4f) -> vec4<bool> {
  let toCells = mat2x4f(frame.stampU, frame.stampV) * f32(TRACK_CELLS);
  let a = floor(first * toCells);
  let b = floor(second * toCells);
  let c = floor(third * toCells);
  return vec4(
    hasTracks(min(b, c), max(b, c)),
    hasTracks(min(c, a), max(c, a)),
    hasTracks(min(a, b), max(a, b)),
    hasTracks(min(a, min(b, c)), max(a, max(b, c))),
  );
}

fn requestFactors(a: vec3f, b: vec3f, c: vec3f) -> vec4f {
  switch (frame.density) {
    case DENSITY_FIXED: { return vec4f(vec3f(frame.factor), frame.insideFactor); }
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
  let clamped = select(clamp(factors, vec4f(1), vec4f(frame.maxFactor)), vec4f(1), isNan(factors));
  return vec4u(clamped * 65536 + 0.5);
}
