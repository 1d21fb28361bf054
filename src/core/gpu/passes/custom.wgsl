// One thread for each vertex: interpolates its custom attributes, for a mesh that has any.
#include "domain-point.wgsl"

@group(0) @binding(0) var<storage> patches: array<vec4u>;
@group(0) @binding(1) var<storage> pieces: array<vec4u>;
@group(0) @binding(2) var<storage> controlCustom: array<f32>;
@group(0) @binding(3) var<storage, read_write> custom: array<f32>;

fn valuesAt(blend: ControlBlend, k: u32) -> vec4f {
  let at = blend.controls * frame.customSize + k;
  return vec4f(controlCustom[at.x], controlCustom[at.y], controlCustom[at.z], controlCustom[at.w]);
}

fn weightOfJoint(blend: ControlBlend, joint: f32) -> f32 {
  var sum = 0.0;
  for (var k = 0u; k < 4; k++) {
    sum += dot(select(vec4f(0), valuesAt(blend, 4 + k), valuesAt(blend, k) == vec4f(joint)), blend.weights);
  }
  return sum;
}

// Corners name different joints, so the vertex takes the heaviest of them all. The weights are multiples of 1/256 and
// sum to exactly 1, so that skinning by identity matrices moves no vertex by even a bit.
fn blendSkin(blend: ControlBlend, first: u32) {
  var joints = vec4f(-1);
  var weights = vec4f(0);
  for (var slot = 0u; slot < frame.customJoints; slot++) {
    for (var candidate = 0u; candidate < 16; candidate++) {
      let joint = valuesAt(blend, candidate / 4)[candidate % 4];
      let weight = weightOfJoint(blend, joint);
      if (weight > weights[slot] && all(joints != vec4f(joint))) {
        joints[slot] = joint;
        weights[slot] = weight;
      }
    }
  }
  weights = floor(weights * (256 / max(dot(weights, vec4f(1)), 1e-9))) / 256;
  weights.x = 1 - weights.y - weights.z - weights.w;
  for (var k = 0u; k < 4; k++) {
    custom[first + k] = max(joints[k], 0);
    custom[first + 4 + k] = weights[k];
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = threadIndex(invocation);
  if (!findItem(VERTEX, vertex)) {
    return;
  }
  let blend = controlBlendOf(vertex);
  let first = vertex * frame.customSize;
  for (var k = 0u; k < frame.customSize; k++) {
    custom[first + k] = dot(valuesAt(blend, k), blend.weights);
  }
  if (frame.customJoints > 0) {
    blendSkin(blend, first);
  }
}
