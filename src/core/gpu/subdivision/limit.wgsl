// The limit surface of a cage. cpu/limit.ts does the same on the CPU.
#include "words.wgsl"

const SUBDIVIDES = true;
const SHARP = 10.0;
// How far the normal may turn across a patch, in radians. At a crease it turns faster, but only for a moment.
const MOST_TURN = 4.0;

// Each of these is a value, and its change along the patch's second and third weight.
struct Limit {
  position: mat3x3f,
  // All 0 where the surface has no tangent plane.
  normal: mat3x3f,
  uv: mat3x2f,
}

// Moves into the quarter that holds it, and returns that quarter's corner.
fn enterQuarter(place: ptr<function, mat3x2f>) -> u32 {
  let isFar = (*place)[0] >= vec2f(0.5);
  let zoom = select(vec2f(2), vec2f(-2), isFar);
  let zoomed = mat3x2f((*place)[0] * zoom + 2 * vec2f(isFar), (*place)[1] * zoom, (*place)[2] * zoom);
  let turns = isFar.x != isFar.y;
  *place = mat3x2f(select(zoomed[0], zoomed[0].yx, turns), select(zoomed[1], zoomed[1].yx, turns), select(zoomed[2], zoomed[2].yx, turns));
  return select(u32(isFar.x), 3 - u32(isFar.x), isFar.y);
}

// The four cubic B-splines, their slopes and their second derivatives. A crease at 0 pulls the curve to its point.
fn basisAt(t: f32, sharpness: f32) -> mat3x4f {
  let r = 1 - t;
  let basis = mat3x4f(
    r * r * r / 6, 2.0 / 3 - t * t * (1 - t / 2), 2.0 / 3 - r * r * (1 - r / 2), t * t * t / 6,
    -r * r / 2, t * (1.5 * t - 2), r * (2 - 1.5 * r), t * t / 2,
    r, 3 * t - 2, 3 * r - 2, t,
  );
  var pull = select(vec3f(0), vec3f(basis[0].x, basis[1].x, basis[2].x), sharpness >= SHARP);
  var zoom = 2.0;
  for (var left = select(sharpness, 0, sharpness >= SHARP); left > 0; left -= 1) {
    let a = max(2 - zoom * t, 0);
    let b = max(1 - zoom * t, 0);
    pull += vec3f((a * a * a - 4 * b * b * b) / 6 / zoom, (4 * b * b - a * a) / 2, (a - 4 * b) * zoom) * (min(left, 1) / 4);
    zoom *= 2;
  }
  let spread = vec4f(-1, 2, -1, 0);
  return basis + mat3x4f(spread * pull.x, spread * pull.y, spread * pull.z);
}

// X, Y, Z and U, and apart from them V, with their derivatives by S and T. The second ones are by SS, ST and TT.
struct Sums {
  first: mat3x4f,
  v: vec3f,
  second: mat3x3f,
}

// Adds a row of a grid, given as its value and two derivatives by S.
fn addRow(sums: ptr<function, Sums>, row: mat3x4f, v: vec2f, alongT: vec3f) {
  (*sums).first += mat3x4f(row[0] * alongT.x, row[1] * alongT.x, row[0] * alongT.y);
  (*sums).v += v.xyx * alongT.xxy;
  (*sums).second += mat3x3f(row[2].xyz * alongT.x, row[1].xyz * alongT.y, row[0].xyz * alongT.z);
}

fn turnOf(change: vec3f) -> vec3f {
  return change * min(MOST_TURN * inverseSqrt(max(dot(change, change), 1e-30)), 1);
}

fn normalsOf(sums: Sums, place: mat3x2f) -> mat3x3f {
  // Dividing by the tangents' size keeps the products below in range, for a mesh in any unit.
  let perUnit = 1 / max(dot(abs(sums.first[1].xyz) + abs(sums.first[2].xyz), vec3f(1)), 1e-30);
  let s = sums.first[1].xyz * perUnit;
  let t = sums.first[2].xyz * perUnit;
  let across = cross(s, t);
  let size = length(across);
  if (size <= 1e-6 * (dot(s, s) + dot(t, t))) {
    return mat3x3f();
  }
  let normal = across * (frame.winding / size);
  let bends = sums.second * (perUnit * frame.winding / size);
  let changes = mat2x3f(cross(bends[0], t) + cross(s, bends[1]), cross(bends[1], t) + cross(s, bends[2]));
  let along = normal * changes;
  let turns = changes - mat2x3f(normal * along.x, normal * along.y);
  return mat3x3f(normal, turnOf(turns * place[1]), turnOf(turns * place[2]));
}

fn evaluateNet(record: u32, firstControl: u32, start: mat3x2f) -> Limit {
  let head = wordAt(record).low;
  var place = start;
  var node = u32(head.y);
  var leaf = vec4f(head.zw, 1, 0);
  if (node != 0) {
    for (leaf = wordAt(node).low; leaf.w != 0; leaf = wordAt(node).low) {
      node = u32(leaf[enterQuarter(&place)]);
    }
  }
  place *= leaf.z;
  let alongS = basisAt(place[0].x, leaf.x);
  let alongT = basisAt(place[0].y, leaf.y);

  // Offsets from one point keep the derivatives exact far from the origin.
  let origin = controls[firstControl + netControl(record, 0)];
  var sums = Sums(mat3x4f(origin.positionAndU, vec4f(), vec4f()), vec3f(origin.normalAndV.w, 0, 0), mat3x3f());
  if (node == 0) {
    var columns = transpose(alongT);
    for (var row = 0u; row < 4; row++) {
      let word = wordAt(record + 1 + row / 2);
      let at = vec4u(select(word.low, word.high, row % 2 == 1)) + firstControl + frame.firstControl;
      let xyzu = origin.positionAndU;
      let points = mat4x4f(controls[at.x].positionAndU - xyzu, controls[at.y].positionAndU - xyzu, controls[at.z].positionAndU - xyzu, controls[at.w].positionAndU - xyzu);
      let vs = vec4f(controls[at.x].normalAndV.w, controls[at.y].normalAndV.w, controls[at.z].normalAndV.w, controls[at.w].normalAndV.w) - origin.normalAndV.w;
      addRow(&sums, points * alongS, (vs * alongS).xy, columns[0]);
      columns = mat4x3f(columns[1], columns[2], columns[3], columns[0]);
    }
  } else {
    for (var k = 1u; k < u32(head.x); k++) {
      let lower = wordAt(node + 1 + 2 * k);
      let upper = wordAt(node + 2 + 2 * k);
      let byT = mat4x4f(lower.low, lower.high, upper.low, upper.high) * alongT;
      let weights = vec3f(dot(byT[0], alongS[0]), dot(byT[0], alongS[1]), dot(byT[1], alongS[0]));
      let control = controls[firstControl + netControl(record, k)];
      let offset = control.positionAndU - origin.positionAndU;
      sums.first += mat3x4f(offset * weights.x, offset * weights.y, offset * weights.z);
      sums.v += (control.normalAndV.w - origin.normalAndV.w) * weights;
      sums.second += mat3x3f(offset.xyz * dot(byT[0], alongS[2]), offset.xyz * dot(byT[1], alongS[1]), offset.xyz * dot(byT[2], alongS[0]));
    }
  }

  let toPatch = mat3x3f(1, 0, 0, 0, place[1].x, place[1].y, 0, place[2].x, place[2].y);
  let first = sums.first * toPatch;
  let v = sums.v * toPatch;
  return Limit(mat3x3f(first[0].xyz, first[1].xyz, first[2].xyz), normalsOf(sums, place), mat3x2f(first[0].w, v.x, first[1].w, v.y, first[2].w, v.z));
}

// The triangle that touches the surface at these weights.
fn cornersAt(index: u32, firstControl: u32, weights: vec3f) -> Corners {
  let u = weights.y;
  let v = weights.z;
  let kind = kindOf(patches[index].w);
  var whole = mat3x2f(u, v, 1, 0, 0, 1);
  if (kind == KIND_OTHER_HALF) {
    whole = mat3x2f(1 - u, 1 - v, -1, 0, 0, -1);
  }
  var part = whole;
  var quarter = enterQuarter(&part);
  if (kind == KIND_TRIANGLE) {
    quarter = u32(u < v);
    part = mat3x2f(1 - u + v, weights.x, -1, -1, 1, -1);
    if (u < v) {
      part = mat3x2f(weights.x, 1 + u - v, -1, 1, -1, -1);
    }
  }

  // Compilers inline every call, so one loop takes the UVs and then, where they have a net of their own, the positions.
  let word = wordAt(index - frame.firstPatch);
  var limit: Limit;
  var uv: mat3x2f;
  for (var channel = 0; channel <= i32(word.low.x != word.high.x); channel++) {
    let records = select(word.high, word.low, channel == 1);
    var place = part;
    if (records.y < 0) {
      place = whole;
    }
    limit = evaluateNet(u32(select(records[quarter], records.x, records.y < 0)), firstControl, place);
    if (channel == 0) {
      uv = limit.uv;
    }
  }

  let spread = mat3x3f(1, -u, -v, 1, 1 - u, -v, 1, -u, 1 - v);
  var corners = Corners(limit.position * spread, limit.normal * spread, uv * spread, patches[index].w & NO_CREASE, true);
  let lacksNormal = all(limit.normal[0] == vec3f(0));
  if (lacksNormal || frame.limitStrength < 1) {
    let flat = inputCornersAt(index, firstControl, weights);
    corners.positions += (flat.positions - corners.positions) * (1 - frame.limitStrength);
    corners.uvs += (flat.uvs - corners.uvs) * (1 - frame.limitStrength);
    corners.normals += flat.normals * f32(lacksNormal);
  }
  return corners;
}
