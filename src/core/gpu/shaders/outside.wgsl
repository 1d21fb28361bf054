// Culls by the input's own corners. Needs the bindings `frame`, `patches` and `controls`.
#include "hull.wgsl"
#include "mesh.wgsl"
#include "pattern.wgsl"

fn positionOf(control: u32) -> vec4f {
  return vec4f(controls[control].positionAndU.xyz, 1);
}

// Whether the part of a patch between the corners with these weights is beyond one of the padded planes.
fn isOutside(index: u32, part: mat3x3f) -> bool {
  if (frame.firstWord != 0) {
    return isHullOutside(index);
  }
  let record = patches[index];
  let a = positionOf(record.x);
  let b = positionOf(record.y);
  let c = positionOf(record.z);
  var longest = max(distance(a, b), max(distance(b, c), distance(c, a)));
  var twist = 0.0;
  if (isHalf(kindOf(record.w))) {
    let far = positionOf(patches[partnerOf(index, kindOf(record.w))].x);
    longest = max(longest, max(distance(far, b), distance(far, c)));
    twist = length(a - b - c + far) / 4;
  }
  let heights = transpose(frame.planes) * mat3x4f(a, b, c) * part;
  return any(max(heights[0], max(heights[1], heights[2])) < vec4f(-frame.bendShare * longest - twist));
}
