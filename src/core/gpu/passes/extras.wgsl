// One thread for each vertex: interpolates its colour, tangent and second UV, for a mesh that has any.
#include "domain-point.wgsl"

@group(0) @binding(0) var<storage> patches: array<vec4u>;
@group(0) @binding(1) var<storage> controlExtras: array<ControlExtras>;
@group(0) @binding(2) var<storage> vertices: array<Vertex>;
@group(0) @binding(3) var<storage, read_write> extras: array<Extras>;
@group(0) @binding(4) var<storage> pieces: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = threadIndex(invocation);
  if (!findItem(VERTEX, vertex)) {
    return;
  }
  let blend = controlBlendOf(vertex);
  let weights = blend.weights;
  let a = controlExtras[blend.controls.x];
  let b = controlExtras[blend.controls.y];
  let c = controlExtras[blend.controls.z];
  let d = controlExtras[blend.controls.w];
  extras[vertex] = packExtras(
    mat4x4f(a.color, b.color, c.color, d.color) * weights,
    mat4x4f(a.tangent, b.tangent, c.tangent, d.tangent) * weights,
    mat4x2f(a.uv2, b.uv2, c.uv2, d.uv2) * weights,
    unpackVertex(vertices[vertex]).normal,
  );
}
