// One thread for each control: morphs and skins it. The second halves of `controls` and `controlExtras` hold the rest pose.
#include "frame.wgsl"
#include "mesh.wgsl"

struct Influences {
  joints: array<f32, 8>,
  weights: array<f32, 8>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> influences: array<Influences>;
@group(0) @binding(2) var<storage> morphs: array<Control>;
// Each joint's matrix, then each target's weight.
@group(0) @binding(3) var<storage> pose: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> controls: array<Control>;
@group(0) @binding(5) var<storage, read_write> controlExtras: array<ControlExtras>;

fn skinMatrix(index: u32) -> mat4x3f {
  var matrix = mat4x3f();
  var sum = 0.0;
  for (var k = 0; k < select(0, 8, frame.jointCount > 0); k++) {
    let weight = influences[index].weights[k];
    let first = 4 * u32(influences[index].joints[k]);
    if (weight > 0) {
      matrix += mat4x3f(pose[first].xyz, pose[first + 1].xyz, pose[first + 2].xyz, pose[first + 3].xyz) * weight;
      sum += weight;
    }
  }
  return matrix + mat4x3f(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0) * f32(sum == 0);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  if (index >= frame.controlCount) {
    return;
  }
  let rest = controls[frame.controlCount + index];
  var position = rest.positionAndU.xyz;
  var normal = rest.normalAndV.xyz;
  for (var morph = 0u; morph < frame.morphCount; morph++) {
    let weight = pose[4 * frame.jointCount + morph / 4][morph % 4];
    if (weight != 0) {
      position += weight * morphs[morph * frame.controlCount + index].positionAndU.xyz;
      normal += weight * morphs[morph * frame.controlCount + index].normalAndV.xyz;
    }
  }

  let m = skinMatrix(index);
  let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  let turned = unitOr(unitOrZero(cofactors * normal * sign(dot(m[0], cofactors[0]))), rest.normalAndV.xyz);
  controls[index] = Control(vec4f(m * vec4f(position, 1), rest.positionAndU.w), vec4f(turned, rest.normalAndV.w));

  // Welded directions have no extras.
  let extrasCount = arrayLength(&controlExtras) / 2;
  if (frame.hasExtras != 0 && index < extrasCount) {
    let tangent = controlExtras[extrasCount + index].tangent;
    controlExtras[index].tangent = vec4f(unitOrZero(m * vec4f(tangent.xyz, 0)), tangent.w);
  }
}
