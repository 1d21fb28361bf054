// One thread for each triangle: makes it three, around a raised centre. The index pass has left room for them.
#include "lookup.wgsl"
#include "mesh.wgsl"

@group(0) @binding(0) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(1) var<storage, read_write> indices: array<array<u32, 9>>;
@group(0) @binding(2) var<storage, read_write> extras: array<Extras>;
@group(0) @binding(3) var<storage, read_write> custom: array<f32>;

fn meanExtras(corners: vec3u, normal: vec3f) -> Extras {
  var color = vec4f(0);
  var tangent = vec4f(0);
  var uv2 = vec2f(0);
  for (var k = 0; k < 3; k++) {
    let corner = extras[corners[k]];
    color += vec4f(unpack2x16unorm(corner.color.x), unpack2x16unorm(corner.color.y));
    tangent += vec4f(unpack2x16snorm(corner.tangent.x), unpack2x16snorm(corner.tangent.y));
    uv2 += corner.uv2;
  }
  return packExtras(color / 3, tangent / 3, uv2 / 3, normal);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let triangle = threadIndex(invocation);
  if (!findItem(TRIANGLE, triangle)) {
    return;
  }
  let apex = apexOf(triangle);
  // A run that keeps its plan finds the triangle poked already.
  let third = indices[triangle][select(2, 4, indices[triangle][2] == apex)];
  let corners = vec3u(indices[triangle][0], indices[triangle][1], third);
  let a = unpackVertex(vertices[corners.x]);
  let b = unpackVertex(vertices[corners.y]);
  let c = unpackVertex(vertices[corners.z]);
  let normal = unitOr((a.normal + b.normal + c.normal) / 3, a.normal);
  let position = (a.position + b.position + c.position) / 3 + normal * frame.pokeLength;
  let factor = unpack2x16unorm(vertices[corners.x].positionAndDetail.w).x;

  vertices[apex] = packVertex(SurfacePoint(position, normal, (a.uv + b.uv + c.uv) / 3), vec2f(factor, 1));
  if (frame.hasExtras != 0) {
    extras[apex] = meanExtras(corners, normal);
  }
  for (var k = 0u; k < frame.customSize; k++) {
    let at = corners * frame.customSize + k;
    // Joints have no mean.
    let isSkin = frame.customJoints > 0 && k < 8;
    custom[apex * frame.customSize + k] = select((custom[at.x] + custom[at.y] + custom[at.z]) / 3, custom[at.x], isSkin);
  }
  indices[triangle] = array(corners.x, corners.y, apex, corners.y, corners.z, apex, corners.z, corners.x, apex);
}
