// One thread a material group: writes its draw arguments. Triangles keep the order of their patches.
#include "frame.wgsl"
#include "pattern.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> totals: Totals;
@group(0) @binding(2) var<storage> plans: array<Plan>;
@group(0) @binding(3) var<storage> groupStarts: array<u32>;
@group(0) @binding(4) var<storage, read_write> groupDraws: array<Draw>;

fn firstIndexOf(group: u32) -> u32 {
  let index = groupStarts[group];
  return 3 * frame.pokeFactor * select(totals.size.x, plans[index].first.x, index < frame.patchCount);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let group = threadIndex(invocation);
  if (group < frame.groupCount) {
    groupDraws[group] = Draw(firstIndexOf(group + 1) - firstIndexOf(group), frame.instances, firstIndexOf(group), 0, 0);
  }
}
