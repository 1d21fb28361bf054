// One workgroup for each member whose density is not adaptive: culls its patches, and works out their factors.
#include "member.wgsl"
#include "patch-request.wgsl"

@group(0) @binding(0) var<storage> patches: array<vec4u>;
@group(0) @binding(1) var<storage> controls: array<Control>;
@group(0) @binding(2) var<storage> owners: array<u32>;
@group(0) @binding(3) var<storage> givenFactors: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> requests: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> starts: array<u32>;
@group(0) @binding(6) var<uniform> tracks: array<vec4u, TRACK_CELLS * TRACK_CELLS / 4>;
@group(0) @binding(7) var heights: texture_2d<f32>;
@group(0) @binding(8) var heightSampler: sampler;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let member = invocation.workgroup.x;
  frame = frames[member];
  for (var k = invocation.lane; k < select(frame.patchCount, 0, frame.inPieces != 0); k += WORKGROUP_SIZE) {
    requestPatch(frame.firstPatch + k);
  }
}
