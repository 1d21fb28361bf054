// One thread for each material group: writes its draw arguments. Triangles keep the order of their patches.
#include "frame.wgsl"
#include "pattern.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> totals: Totals;
@group(0) @binding(2) var<storage> plans: array<Plan>;
@group(0) @binding(3) var<storage> groupStarts: array<u32>;
@group(0) @binding(4) var<storage, read_write> groupDraws: array<Draw>;
@group(0) @binding(5) var<storage> pieces: array<vec4u>;

fn firstPieceOf(input: u32) -> u32 {
  var low = 0u;
  var high = frame.patchCount;
  while (low < high) {
    let middle = (low + high) >> 1;
    if (pieces[middle].w < input) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

fn firstIndexOf(group: u32) -> u32 {
  var index = groupStarts[group];
  if (frame.inPieces != 0) {
    index = firstPieceOf(index);
  }
  return frame.indexStride * select(totals.size.x, plans[index].first.x, index < frame.patchCount);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let group = threadIndex(invocation);
  if (group < frame.groupCount) {
    groupDraws[group] = Draw(firstIndexOf(group + 1) - firstIndexOf(group), frame.instances, firstIndexOf(group), 0, 0);
  }
}
