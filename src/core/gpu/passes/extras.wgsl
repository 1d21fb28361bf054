// One thread for each vertex: interpolates its colour, tangent and second UV, for a mesh that has any.
#include "domain-point.wgsl"

@group(0) @binding(0) var<uniform> totals: Totals;
@group(0) @binding(1) var<storage> chunks: array<u32>;
@group(0) @binding(2) var<storage> plans: array<Plan>;
@group(0) @binding(3) var<storage> patches: array<vec4u>;
@group(0) @binding(4) var<storage> controlExtras: array<ControlExtras>;
@group(0) @binding(5) var<storage> vertices: array<Vertex>;
@group(0) @binding(6) var<storage, read_write> extras: array<Extras>;
@group(0) @binding(7) var<storage> pieces: array<vec4u>;
@group(0) @binding(8) var<uniform> frame: Frame;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = threadIndex(invocation);
  if (vertex >= totals.size[VERTEX]) {
    return;
  }
  let domain = domainPointOf(vertex);
  let record = patches[domain.input];
  var weights = vec4f(domain.weights, 0);
  var far = record.x;
  if (isHalf(kindOf(record.w))) {
    far = patches[partnerOf(domain.input, kindOf(record.w))].x;
    weights += weights.y * weights.z * vec4f(1, -1, -1, 1);
  }
  let a = controlExtras[record.x];
  let b = controlExtras[record.y];
  let c = controlExtras[record.z];
  let d = controlExtras[far];
  extras[vertex] = packExtras(
    mat4x4f(a.color, b.color, c.color, d.color) * weights,
    mat4x4f(a.tangent, b.tangent, c.tangent, d.tangent) * weights,
    mat4x2f(a.uv2, b.uv2, c.uv2, d.uv2) * weights,
    unpackVertex(vertices[vertex]).normal,
  );
}
