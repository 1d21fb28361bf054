// One workgroup for each member: writes the draw arguments of its material groups.
#include "levels.wgsl"
#include "pattern.wgsl"

@group(0) @binding(0) var<uniform> capacity: vec2u;
@group(0) @binding(1) var<storage, read_write> chunkSums: array<GroupSum>;
@group(0) @binding(2) var<storage> plans: array<Plan>;
@group(0) @binding(3) var<storage> groupStarts: array<u32>;
@group(0) @binding(4) var<storage, read_write> reports: array<Report>;
@group(0) @binding(5) var<storage, read_write> groupDraws: array<Draw>;
@group(0) @binding(6) var<storage, read_write> totals: Totals;

fn firstIndexOf(member: u32, group: u32) -> u32 {
  let start = groupStarts[frame.firstGroup + group];
  let end = reports[member].first.x + reports[member].totals.size.x;
  return frame.indexStride * select(end, plans[frame.firstPatch + start].first.x, start < frame.patchCount);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let member = invocation.workgroup.x;
  frame = frames[member];
  for (var k = invocation.lane; k < frame.groupCount; k += WORKGROUP_SIZE) {
    let first = firstIndexOf(member, k);
    groupDraws[frame.firstGroup + k] = Draw(firstIndexOf(member, k + 1) - first, 1, first, 0, 0);
  }
  if (member == 0 && invocation.lane == 0) {
    totals.size = CHUNK_SIZE * chunksAt(batchLevel());
    totals.wantedSize = CHUNK_SIZE * min(chunksAt(0), vec2u(0x1000000));
    totals.indexCount = frame.indexStride * totals.size.x;
  }
}
