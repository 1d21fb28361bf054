// The limit surface of a cage. cpu/limit.ts does the same on the CPU.
#include "words.wgsl"

const SUBDIVIDES = true;
const SHARP = 10.0;
// How far the normal may turn across a patch, in radians. At a crease it turns faster, but only for a moment.
const MOST_TURN = 4.0;

// A place is S and T, and their change along the patch's second and third weight.
// Moves it into the quarter that holds it, and returns that quarter's corner.
fn enterQuarter(place: ptr<function, mat3x2f>) -> u32 {
  let isFar = (*place)[0] >= vec2f(0.5);
  let zoom = select(vec2f(2), vec2f(-2), isFar);
  let zoomed = mat3x2f((*place)[0] * zoom + 2 * vec2f(isFar), (*place)[1] * zoom, (*place)[2] * zoom);
  let turns = isFar.x != isFar.y;
  *place = mat3x2f(select(zoomed[0], zoomed[0].yx, turns), select(zoomed[1], zoomed[1].yx, turns), select(zoomed[2], zoomed[2].yx, turns));
  return select(u32(isFar.x), 3 - u32(isFar.x), isFar.y);
}

// The first, third and fourth cubic B-splines, their slopes and their second derivatives. They weigh offsets from the
// second point, which needs no weight of its own. A crease at 0 pulls the curve to that point.
fn basisAt(t: f32, sharpness: f32) -> mat3x3f {
  let r = 1 - t;
  var basis = mat3x3f(
    r * r * r / 6, 2.0 / 3 - r * r * (1 - r / 2), t * t * t / 6,
    -r * r / 2, r * (2 - 1.5 * r), t * t / 2,
    r, 3 * r - 2, t,
  );
  if (sharpness > 0) {
    var pull = select(vec3f(0), vec3f(basis[0].x, basis[1].x, basis[2].x), sharpness >= SHARP);
    var zoom = 2.0;
    for (var left = select(sharpness, 0, sharpness >= SHARP); left > 0; left -= 1) {
      let a = max(2 - zoom * t, 0);
      let b = max(1 - zoom * t, 0);
      pull += vec3f((a * a * a - 4 * b * b * b) / 6 / zoom, (4 * b * b - a * a) / 2, (a - 4 * b) * zoom) * (min(left, 1) / 4);
      zoom *= 2;
    }
    basis -= mat3x3f(pull.x, pull.x, 0, pull.y, pull.y, 0, pull.z, pull.z, 0);
  }
  return basis;
}

// A curve's point and its two derivatives, from its second control point and the others' offsets from that.
fn curveAt(second: vec4f, offsets: mat3x4f, basis: mat3x3f) -> mat3x4f {
  let sums = offsets * basis;
  return mat3x4f(second + sums[0], sums[1], sums[2]);
}

// The same for single numbers, of which all but the second are offsets.
fn numberAt(values: vec4f, basis: mat3x3f) -> vec3f {
  let sums = values.xzw * basis;
  return vec3f(values.y + sums.x, sums.yz);
}

// X, Y, Z and U, and apart from them V, with their derivatives by S and T. The second ones are by SS, ST and TT.
struct Sums {
  first: mat3x4f,
  v: vec3f,
  second: mat3x3f,
}

fn sumsAt(origin: Control) -> Sums {
  return Sums(mat3x4f(origin.positionAndU, vec4f(), vec4f()), vec3f(origin.normalAndV.w, 0, 0), mat3x3f());
}

// A row of a grid as a curve along S: X, Y, Z and U in the first three columns, and V in the last.
// Offsets from one point keep the derivatives exact far from the origin.
fn rowAt(at: vec4u, origin: Control, alongS: mat3x3f) -> mat4x4f {
  let second = controls[at.y].positionAndU;
  let offsets = mat3x4f(controls[at.x].positionAndU - second, controls[at.z].positionAndU - second, controls[at.w].positionAndU - second);
  let row = curveAt(second - origin.positionAndU, offsets, alongS);
  let vs = vec4f(controls[at.x].normalAndV.w, controls[at.y].normalAndV.w, controls[at.z].normalAndV.w, controls[at.w].normalAndV.w);
  return mat4x4f(row[0], row[1], row[2], vec4f(numberAt(vs - vec4f(vs.y, origin.normalAndV.w, vs.yy), alongS), 0));
}

fn addRow(sums: ptr<function, Sums>, row: mat4x4f, alongT: vec3f) {
  (*sums).first += mat3x4f(row[0] * alongT.x, row[1] * alongT.x, row[0] * alongT.y);
  (*sums).v += row[3].xyx * alongT.xxy;
  (*sums).second += mat3x3f(row[2].xyz * alongT.x, row[1].xyz * alongT.y, row[0].xyz * alongT.z);
}

fn sumGrid(record: u32, shift: u32, alongS: mat3x3f, alongT: mat3x3f) -> Sums {
  let front = wordAt(record + 1);
  let back = wordAt(record + 2);
  let origin = controls[shift + u32(front.high.y)];
  let columns = transpose(alongT);
  var sums = sumsAt(origin);
  addRow(&sums, rowAt(shift + vec4u(front.low), origin, alongS), columns[0]);
  addRow(&sums, rowAt(shift + vec4u(front.high), origin, alongS), vec3f(1, 0, 0) - columns * vec3f(1));
  addRow(&sums, rowAt(shift + vec4u(back.low), origin, alongS), columns[1]);
  addRow(&sums, rowAt(shift + vec4u(back.high), origin, alongS), columns[2]);
  return sums;
}

fn sumLeaf(record: u32, node: u32, shift: u32, alongS: mat3x3f, alongT: mat3x3f) -> Sums {
  let size = u32(wordAt(record).low.x);
  var listed = wordAt(record + 1).low;
  let origin = controls[shift + u32(listed.x)];
  var sums = sumsAt(origin);
  for (var k = 1u; k < size; k++) {
    listed = listed.yzwx;
    if (k % 4 == 0) {
      listed = netControls(record, k / 4);
    }
    let control = controls[shift + u32(listed.x)];
    let lower = wordAt(node + 1 + 2 * k);
    let upper = wordAt(node + 2 + 2 * k);
    let byT = curveAt(lower.high, mat3x4f(lower.low, upper.low, upper.high), alongT);
    let weights = mat3x3f(numberAt(byT[0], alongS), numberAt(byT[1], alongS), numberAt(byT[2], alongS));
    let offset = control.positionAndU - origin.positionAndU;
    sums.first += mat3x4f(offset * weights[0].x, offset * weights[0].y, offset * weights[1].x);
    sums.v += (control.normalAndV.w - origin.normalAndV.w) * vec3f(weights[0].xy, weights[1].x);
    sums.second += mat3x3f(offset.xyz * weights[0].z, offset.xyz * weights[1].y, offset.xyz * weights[2].x);
  }
  return sums;
}

fn turnOf(change: vec3f) -> vec3f {
  return change * min(MOST_TURN * inverseSqrt(max(dot(change, change), 1e-30)), 1);
}

// The normal and its turns are all 0 where the surface has no tangent plane.
fn baseOf(sums: Sums, place: mat3x2f) -> Base {
  // Dividing by the tangents' size keeps the products below in range, for a mesh in any unit.
  let perUnit = 1 / max(dot(abs(sums.first[1].xyz) + abs(sums.first[2].xyz), vec3f(1)), 1e-30);
  let s = sums.first[1].xyz * perUnit;
  let t = sums.first[2].xyz * perUnit;
  let across = cross(s, t);
  let size = length(across);
  let perArea = select(0, frame.winding / size, size > 1e-6 * (dot(s, s) + dot(t, t)));
  let normal = across * perArea;
  let bends = sums.second * (perUnit * perArea);
  let changes = mat2x3f(cross(bends[0], t) + cross(s, bends[1]), cross(bends[1], t) + cross(s, bends[2]));
  let along = normal * changes;
  let toPatch = mat2x2f(place[1], place[2]);
  let turns = (changes - mat2x3f(normal * along.x, normal * along.y)) * toPatch;
  return Base(
    sums.first[0].xyz,
    normal,
    vec2f(sums.first[0].w, sums.v.x),
    mat2x3f(sums.first[1].xyz, sums.first[2].xyz) * toPatch,
    mat2x3f(turnOf(turns[0]), turnOf(turns[1])),
    mat2x2f(sums.first[1].w, sums.v.y, sums.first[2].w, sums.v.z) * toPatch,
  );
}

fn evaluateNet(record: u32, firstControl: u32, start: mat3x2f) -> Base {
  let head = wordAt(record).low;
  var place = start;
  var node = u32(head.y);
  var leaf = vec4f(head.zw, 1, 0);
  if (node != 0) {
    for (leaf = wordAt(node).low; leaf.w != 0; leaf = wordAt(node).low) {
      node = u32(ofQuarter(leaf, enterQuarter(&place)));
    }
    place *= leaf.z;
  }
  let alongS = basisAt(place[0].x, leaf.x);
  let alongT = basisAt(place[0].y, leaf.y);

  let shift = firstControl + frame.firstControl;
  var sums: Sums;
  if (node == 0) {
    sums = sumGrid(record, shift, alongS, alongT);
  } else {
    sums = sumLeaf(record, node, shift, alongS, alongT);
  }
  return baseOf(sums, place);
}

// `records` are those of a face's quarters.
fn evaluateFace(records: vec4f, kind: u32, firstControl: u32, weights: vec3f) -> Base {
  let u = weights.y;
  let v = weights.z;
  var record = records.x;
  let turn = select(1.0, -1.0, kind == KIND_OTHER_HALF);
  var place = mat3x2f(select(weights.yz, 1 - weights.yz, turn < 0), vec2f(turn, 0), vec2f(0, turn));
  if (kind == KIND_TRIANGLE) {
    place = mat3x2f(1 - u + v, weights.x, -1, -1, 1, -1);
    if (u < v) {
      record = records.y;
      place = mat3x2f(weights.x, 1 + u - v, -1, 1, -1, -1);
    }
  } else if (records.y >= 0) {
    record = ofQuarter(records, enterQuarter(&place));
  }
  return evaluateNet(u32(record), firstControl, place);
}

fn baseAt(index: u32, firstControl: u32, weights: vec3f) -> Base {
  let kind = kindOf(patches[index].w);
  let word = wordAt(index - frame.firstPatch);
  var base = evaluateFace(word.low, kind, firstControl, weights);
  // At a seam, the UVs have nets of their own.
  if (word.low.x != word.high.x) {
    let mapped = evaluateFace(word.high, kind, firstControl, weights);
    base.uv = mapped.uv;
    base.uvSpans = mapped.uvSpans;
  }

  let lacksNormal = all(base.normal == vec3f(0));
  if (lacksNormal || frame.limitStrength < 1) {
    let flat = smoothed(inputCornersAt(index, firstControl, weights), weights);
    let share = 1 - frame.limitStrength;
    base.position += (flat.position - base.position) * share;
    base.tangents += (flat.tangents - base.tangents) * share;
    base.uv += (flat.uv - base.uv) * share;
    base.uvSpans += (flat.uvSpans - base.uvSpans) * share;
    base.normal += flat.normal * f32(lacksNormal);
    base.turns += flat.turns * f32(lacksNormal);
  }
  return base;
}

// The triangle that touches the surface at these weights.
fn cornersAt(index: u32, firstControl: u32, weights: vec3f) -> Corners {
  let base = baseAt(index, firstControl, weights);
  let u = weights.y;
  let v = weights.z;
  let spread = mat3x3f(1, -u, -v, 1, 1 - u, -v, 1, -u, 1 - v);
  return Corners(
    mat3x3f(base.position, base.tangents[0], base.tangents[1]) * spread,
    mat3x3f(base.normal, base.turns[0], base.turns[1]) * spread,
    mat3x2f(base.uv, base.uvSpans[0], base.uvSpans[1]) * spread,
    patches[index].w & NO_CREASE,
    true,
  );
}
