// Each override is a slider in the panel.
override mountains = 0.28; // 0 to 0.5
override seaLevel = 0.05; // -0.3 to 0.3
override continents = 1.7; // 0.5 to 4
override seed = 3; // 0 to 20
override maxDisplacement = 0.25;

fn hash(cell: vec3f) -> f32 {
  let n = bitcast<vec3u>(vec3i(cell));
  var h = dot(n, vec3u(73856093, 19349663, 83492791));
  h = (h ^ (h >> 15)) * 2246822519;
  h = (h ^ (h >> 13)) * 3266489917;
  return f32(h >> 8) / 8388608 - 1;
}

// Blends random values at the corners of a grid.
fn noise(p: vec3f) -> f32 {
  let cell = floor(p);
  let t = smoothstep(vec3f(0), vec3f(1), p - cell);
  let x = mix(face(cell), face(cell + vec3f(1, 0, 0)), t.x);
  let y = mix(x.xy, x.zw, t.y);
  return mix(y.x, y.y, t.z);
}

fn face(c: vec3f) -> vec4f {
  let e = vec2f(0, 1);
  return vec4f(hash(c), hash(c + e.xxy),
    hash(c + e.xyx), hash(c + e.xyy));
}

// Below 0 is sea.
fn elevation(position: vec3f) -> f32 {
  var p = normalize(position) * continents + seed;
  var sum = -seaLevel;
  var weight = 0.5;
  for (var octave = 0; octave < 6; octave++) {
    sum += weight * noise(p);
    p = p.yzx * 2.1 + 7.3;
    weight *= 0.52;
  }
  return sum;
}

fn displace(point: Point) -> vec3f {
  let e = elevation(point.position);
  let land = mountains * max(e, 0) * (0.4 + e);
  let shallows = 0.006 * smoothstep(-0.12, 0, e);
  return point.normal * (shallows + land);
}

// Open sea is smooth, and needs fewer triangles.
fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 {
  let e = max(elevation(a.position), elevation(b.position));
  return factor * mix(0.3, 1, smoothstep(-0.3, -0.15, e));
}
