// One workgroup for each member: gives each vertex on a seam or a crease its owner's position.
#include "close-seam.wgsl"
#include "member.wgsl"

@group(0) @binding(0) var<storage> seams: array<u32>;
@group(0) @binding(1) var<storage> plans: array<Plan>;
@group(0) @binding(2) var<storage> starts: array<u32>;
@group(0) @binding(3) var<storage> owners: array<u32>;
@group(0) @binding(4) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(5) var mask: texture_2d<f32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let member = invocation.workgroup.x;
  frame = frames[member];
  for (var k = invocation.lane; k < select(0, SEAM_LANES * frame.seamCount, frame.patchCount > 0); k += WORKGROUP_SIZE) {
    close(seams[frame.firstSeam + k / SEAM_LANES], k % SEAM_LANES, SEAM_LANES);
  }
}
