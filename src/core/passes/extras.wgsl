// One thread a vertex: interpolates its colour, tangent and second UV, for a mesh that has any.
#include "locate.wgsl"

@group(0) @binding(0) var<uniform> totals: Totals;
@group(0) @binding(1) var<storage> chunks: array<u32>;
@group(0) @binding(2) var<storage> plans: array<Plan>;
@group(0) @binding(3) var<storage> patches: array<vec4u>;
@group(0) @binding(4) var<storage> controlExtras: array<ControlExtras>;
@group(0) @binding(5) var<storage> vertices: array<Vertex>;
@group(0) @binding(6) var<storage, read_write> extras: array<Extras>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = threadIndex(invocation);
  if (vertex >= totals.size[VERTEX]) {
    return;
  }
  let index = patchOf(VERTEX, vertex);
  let weights = weightsOf(pointOf(plans[index], vertex));
  let a = controlExtras[patches[index].x];
  let b = controlExtras[patches[index].y];
  let c = controlExtras[patches[index].z];
  extras[vertex] = packExtras(
    mat3x4f(a.color, b.color, c.color) * weights,
    mat3x4f(a.tangent, b.tangent, c.tangent) * weights,
    mat3x2f(a.uv2, b.uv2, c.uv2) * weights,
    unpackVertex(vertices[vertex]).normal,
  );
}
