// Hooks that do nothing. Where the user has hooks, hooks/calls.wgsl is linked in place of this module.

const HOOKS_FACTORS = false;

fn resetHooks() {}

fn hookFactors(a: Control, b: Control, c: Control, factors: vec4f) -> vec4f {
  return factors;
}

fn hookOffset(position: vec3f, normal: vec3f, uv: vec2f) -> vec3f {
  return vec3f(0);
}
