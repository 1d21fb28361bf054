// The limit surface of a cage. cpu/limit.ts does the same on the CPU.
#include "net-sums.wgsl"

const SUBDIVIDES = true;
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
  // Weingarten's equations give the normal's change from the second derivatives along it.
  let bends = normal * sums.second * (perUnit * perArea);
  let toPatch = mat2x2f(place[1], place[2]);
  let turns = mat2x3f(cross(normal, t), cross(s, normal)) * (mat2x2f(bends.xy, bends.yz) * toPatch);
  return Base(
    sums.first[0].xyz,
    normal,
    vec2f(sums.first[0].w, sums.v.x),
    mat2x3f(sums.first[1].xyz, sums.first[2].xyz) * toPatch,
    mat2x3f(turnOf(turns[0]), turnOf(turns[1])),
    mat2x2f(sums.first[1].w, sums.v.y, sums.first[2].w, sums.v.z) * toPatch,
  );
}

// Moves the place into the leaf that it is summed in.
fn sumNet(record: u32, firstControl: u32, place: ptr<function, mat3x2f>) -> Sums {
  let head = wordAt(record).low;
  var node = u32(head.y);
  var leaf = vec4f(head.zw, 1, 0);
  if (node != 0) {
    for (leaf = wordAt(node).low; leaf.w != 0; leaf = wordAt(node).low) {
      node = u32(ofQuarter(leaf, enterQuarter(place)));
    }
    *place *= leaf.z;
  }
  let alongS = basisAt((*place)[0].x, leaf.x);
  let alongT = basisAt((*place)[0].y, leaf.y);
  let shift = firstControl + frame.firstControl;
  var sums: Sums;
  if (node == 0) {
    sums = sumGrid(record, shift, alongS, alongT);
  } else {
    sums = sumLeaf(record, node, shift, alongS, alongT);
  }
  return sums;
}

// `records` are those of a face's quarters.
fn evaluateFace(records: vec4f, kind: u32, firstControl: u32, weights: vec3f, hasPolynomial: bool) -> Base {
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
  var sums: Sums;
  if (hasPolynomial && records.y < 0) {
    sums = sumPolynomial(u32(record), place[0]);
  } else {
    sums = sumNet(u32(record), firstControl, &place);
  }
  return baseOf(sums, place);
}

fn baseAt(index: u32, firstControl: u32, weights: vec3f) -> Base {
  let kind = kindOf(patches[index].w);
  let word = wordAt(index - frame.firstPatch);
  var base = evaluateFace(word.low, kind, firstControl, weights, frame.polynomialPatches > 0 && firstControl == 0);
  // At a seam, the UVs have nets of their own.
  if (word.low.x != word.high.x) {
    let mapped = evaluateFace(word.high, kind, firstControl, weights, false);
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
