// Morphs and skins a control. A mesh's posed values in `controls` and `controlExtras` are followed by those at rest.
// Needs the bindings of passes/deform.wgsl.
#include "frame.wgsl"
#include "mesh.wgsl"

struct Influences {
  joints: array<f32, 8>,
  weights: array<f32, 8>,
}

fn skinMatrix(index: u32) -> mat4x3f {
  var matrix = mat4x3f();
  var sum = 0.0;
  for (var k = 0; k < select(0, 8, frame.jointCount > 0); k++) {
    let weight = influences[frame.firstInfluences + index].weights[k];
    let first = frame.firstPose + 4 * u32(influences[frame.firstInfluences + index].joints[k]);
    if (weight > 0) {
      matrix += mat4x3f(pose[first].xyz, pose[first + 1].xyz, pose[first + 2].xyz, pose[first + 3].xyz) * weight;
      sum += weight;
    }
  }
  return matrix + mat4x3f(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0) * f32(sum == 0);
}

fn deformControl(index: u32) {
  let control = frame.firstControl + index;
  let rest = controls[control + frame.controlCount];
  var position = rest.positionAndU.xyz;
  var normal = rest.normalAndV.xyz;
  for (var morph = 0u; morph < frame.morphCount; morph++) {
    let weight = pose[frame.firstPose + 4 * frame.jointCount + morph / 4][morph % 4];
    if (weight != 0) {
      let offset = morphs[frame.firstMorph + morph * frame.cageCount + index];
      position += weight * offset.positionAndU.xyz;
      normal += weight * offset.normalAndV.xyz;
    }
  }

  let m = skinMatrix(index);
  let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  let turned = unitOr(unitOrZero(cofactors * normal * sign(dot(m[0], cofactors[0]))), rest.normalAndV.xyz);
  controls[control] = Control(vec4f(m * vec4f(position, 1), rest.positionAndU.w), vec4f(turned, rest.normalAndV.w));

  // Welded directions have no extras.
  if (index < frame.extrasCount) {
    let tangent = controlExtras[control + frame.extrasCount].tangent;
    controlExtras[control].tangent = vec4f(unitOrZero(m * vec4f(tangent.xyz, 0)), tangent.w);
  }
}
