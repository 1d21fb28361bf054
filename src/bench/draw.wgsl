// The cheapest shading that reads every attribute, so that the order of triangles matters most.

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) color: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec4f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(vec4f(0.65 * position.xz, 0.5 - 0.3 * position.y, 1), abs(normal.xyz) + vec3f(uv, 0));
}

@fragment
fn fragment(input: Varyings) -> @location(0) vec4f {
  return vec4f(input.color, 1);
}
