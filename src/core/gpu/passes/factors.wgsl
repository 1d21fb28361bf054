// One thread for each patch: culls it, works out the factors it asks for, and marks the owners of its corners and edges
// IN_USE.
#include "clear.wgsl"
#include "patch-request.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> patches: array<vec4u>;
@group(0) @binding(2) var<storage> controls: array<Control>;
@group(0) @binding(3) var<storage> owners: array<u32>;
@group(0) @binding(4) var<storage> givenFactors: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> requests: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> starts: array<u32>;
@group(0) @binding(7) var<storage, read_write> groupSums: array<GroupSum>;
@group(0) @binding(8) var<storage, read_write> counters: array<u32>;
@group(0) @binding(9) var<uniform> tracks: array<vec4u, TRACK_CELLS * TRACK_CELLS / 4>;
@group(0) @binding(10) var heights: texture_2d<f32>;
@group(0) @binding(11) var heightSampler: sampler;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  clearSums(workgroupIndex(invocation), invocation.lane);
  let index = threadIndex(invocation);
  if (index < frame.patchCount) {
    requestPatch(index);
  }
}
