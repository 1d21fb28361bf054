// One thread for each piece: if it is visible, marks the owners of its sites IN_USE, and raises their factors to its own.
#include "clear.wgsl"
#include "raise-owners.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> owners: array<u32>;
@group(0) @binding(2) var<storage> requests: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> starts: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> groupSums: array<GroupSum>;
@group(0) @binding(5) var<storage, read_write> counters: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  clearSums(workgroupIndex(invocation), invocation.lane);
  let index = threadIndex(invocation);
  if (index < frame.patchCount) {
    raiseOwners(index);
  }
}
