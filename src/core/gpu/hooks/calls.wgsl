// Calls the user's hooks, in place of shaders/hooks.wgsl, and trusts nothing that they return.
#include "height.wgsl"

const LOOP_LIMIT = 1024u;
var<private> loopsLeft: u32;

fn libraryHeightAt(uv: vec2f) -> f32 {
  let texel = texelAt(uv);
  return select(0, heightIn(gatherCell(floor(texel)), fract(texel)), frame.displaces != 0);
}

fn hookPoint(position: vec3f, normal: vec3f, uv: vec2f) -> hook_Point {
  loopsLeft = LOOP_LIMIT;
  hook_time = frame.time;
  hook_cameraPosition = frame.cameraPosition.xyz;
  loadParameters();
  return hook_Point(position, normal, uv, (frame.worldFromObject * vec4f(position, 1)).xyz);
}

fn hookCorner(control: Control) -> hook_Point {
  return hookPoint(control.positionAndU.xyz, control.normalAndV.xyz, vec2f(control.positionAndU.w, control.normalAndV.w));
}

// A compiler may assume that there is no NaN or infinity, so look at the bits.
fn finiteOr(values: vec3f, fallback: vec3f) -> vec3f {
  let magnitudes = bitcast<vec3u>(values) & vec3u(0x7fffffff);
  let largest = bitcast<vec3f>((bitcast<vec3u>(values) & vec3u(0x80000000)) | min(magnitudes, vec3u(0x5d000000)));
  return select(largest, fallback, magnitudes > vec3u(0x7f800000));
}

fn hookFactors(a: Control, b: Control, c: Control, factors: vec4f) -> vec4f {
  let edges = clamp(finiteOr(vec3f(
    hook_edgeFactor(hookCorner(b), hookCorner(c), factors.x),
    hook_edgeFactor(hookCorner(c), hookCorner(a), factors.y),
    hook_edgeFactor(hookCorner(a), hookCorner(b), factors.z),
  ), vec3f(1)), vec3f(1), vec3f(frame.maxFactor));
  let inside = select(factors.w, dot(edges, vec3f(1.0 / 3)), HOOKS_EDGES);
  return vec4f(edges, hook_insideFactor(hookCorner(a), hookCorner(b), hookCorner(c), inside));
}

fn hookOffset(position: vec3f, normal: vec3f, uv: vec2f) -> vec3f {
  let offset = finiteOr(hook_displace(hookPoint(position, normal, uv)), vec3f(0));
  return offset * min(frame.hookReach / max(length(offset), 1e-18), 1);
}
