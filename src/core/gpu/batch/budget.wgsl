// One workgroup for each member: where its budget or the batch's buffers may bind, sums every other level too.
#include "cuts.wgsl"
#include "levels.wgsl"

@group(0) @binding(0) var<uniform> capacity: vec2u;
@group(0) @binding(1) var<storage, read_write> chunkSums: array<GroupSum>;
@group(0) @binding(2) var<storage> resolvedFactors: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> memberSizes: array<MemberSizes>;

const LANES_PER_LEVEL = WORKGROUP_SIZE / LEVEL_COUNT;

var<workgroup> levelSums: array<GroupSum, LEVEL_COUNT>;

fn summedAt(member: u32, level: u32) -> vec2u {
  let sum = vec2u(atomicLoad(&levelSums[level].triangles), atomicLoad(&levelSums[level].vertices));
  return select(sum, memberSizes[member].atLevel[0], level == 0);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let member = invocation.workgroup.x;
  frame = frames[member];
  let lane = invocation.lane;
  let binds = !fits(memberSizes[member].atLevel[0], frame.budget) || any(chunksAt(BOUND) > capacity);
  let level = lane / LANES_PER_LEVEL;
  if (binds && level > 0 && level < LEVEL_COUNT) {
    var size = vec2u(0);
    for (var k = lane % LANES_PER_LEVEL; k < frame.patchCount; k += LANES_PER_LEVEL) {
      size += sizeAt(frame.firstPatch + k, level);
    }
    atomicAdd(&levelSums[level].triangles, size.x);
    atomicAdd(&levelSums[level].vertices, size.y);
  }
  workgroupBarrier();

  if (lane < select(1, LEVEL_COUNT, binds)) {
    var own = 0u;
    while (own < INPUT_LEVEL && !fits(summedAt(member, own), frame.budget)) {
      own++;
    }
    addChunks(lane, summedAt(member, max(lane, own)));
    if (lane == 0) {
      memberSizes[member].level = own;
    } else {
      memberSizes[member].atLevel[lane] = summedAt(member, lane);
    }
  }
}
