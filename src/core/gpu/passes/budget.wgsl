// One workgroup for each block of patches: where the factors as asked for (level 0) exceed the budget, sums the
// output's size at each level of lowered factors too.
#include "sums.wgsl"
#include "cuts.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> resolvedFactors: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> blockSums: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> groupSums: array<GroupSum>;

const LANES_PER_LEVEL = WORKGROUP_SIZE / (LEVEL_COUNT - 1);

var<workgroup> overflows: bool;
var<workgroup> partialSums: array<vec2u, WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let block = workgroupIndex(invocation);
  let lane = invocation.lane;
  if (lane == 0) {
    overflows = !fits(totalAt(0), frame.capacity);
  }
  // Every lane reaches the barriers: some Metal compilers break an early return that one lane decides for all.
  workgroupBarrier();
  let binds = block < blockCount() && overflows;
  let level = 1 + lane / LANES_PER_LEVEL;
  let sums = binds && level < LEVEL_COUNT;
  let end = select(0, min((block + 1) * WORKGROUP_SIZE, frame.patchCount), sums);
  var size = vec2u(0);
  for (var index = block * WORKGROUP_SIZE + lane % LANES_PER_LEVEL; index < end; index += LANES_PER_LEVEL) {
    size += sizeAt(index, level);
  }
  partialSums[lane] = size;
  workgroupBarrier();

  if (sums && lane % LANES_PER_LEVEL == 0) {
    for (var other = 1u; other < LANES_PER_LEVEL; other++) {
      size += partialSums[lane + other];
    }
    blockSums[blockSlot(block, level)] = size;
    addToGroup(block, level, size);
  }
}
