// Coarsens patches that face away from the camera. cpu/facing.ts does the same on the CPU, and derives it.
// Needs the bindings `frame`, `patches` and `controls`.
#include "mesh.wgsl"

// The share of its factors that a patch keeps.
fn facingShare(index: u32) -> f32 {
  let relief = frame.eyeAndRelief.w;
  if (relief == 0) {
    return 1;
  }
  let record = patches[index];
  var away = 1.0;
  var turnAndLength = vec2f(0, 1e-30);
  for (var k = 0; k < 3; k++) {
    let own = controls[record[k]];
    let next = controls[record[(k + 1) % 3]];
    away = min(away, dot(own.normalAndV.xyz, unitOrZero(own.positionAndU.xyz - frame.eyeAndRelief.xyz)));
    turnAndLength = max(turnAndLength, vec2f(distance(own.normalAndV.xyz, next.normalAndV.xyz), distance(own.positionAndU.xyz, next.positionAndU.xyz)));
  }
  let cosine = 1 / (1 + relief * max(turnAndLength.x / turnAndLength.y, frame.leastCurvature));
  let hidden = saturate(away / max(sqrt(1 - cosine * cosine), LEAST_HORIZON));
  return select(pow(HIDDEN_SHARE, hidden), 1, hidden == 0);
}
