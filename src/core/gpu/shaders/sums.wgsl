// Output sizes, (triangles, vertices), are summed for each level over blocks of 256 patches, and over
// groups of 256 blocks. Neither can overflow. Needs the bindings `frame` and `groupSums`.
#include "sizes.wgsl"

const BLOCKS_PER_GROUP = 256u;

fn blockCount() -> u32 {
  return (frame.patchCount + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE;
}

// A level's blocks lie together.
fn blockSlot(block: u32, level: u32) -> u32 {
  return level * blockCount() + block;
}

fn groupSlot(group: u32, level: u32) -> u32 {
  return group * LEVEL_COUNT + level;
}

fn addToGroup(block: u32, level: u32, size: vec2u) {
  let sum = &groupSums[groupSlot(block / BLOCKS_PER_GROUP, level)];
  atomicAdd(&sum.triangles, size.x);
  atomicAdd(&sum.vertices, size.y);
}

// Saturates far above any budget.
fn sumOfGroups(count: u32, level: u32) -> vec2u {
  var total = vec2u(0);
  for (var group = 0u; group < count; group++) {
    let sum = &groupSums[groupSlot(group, level)];
    total = min(total + vec2u(atomicLoad(&sum.triangles), atomicLoad(&sum.vertices)), vec2u(0x40000000));
  }
  return total;
}

fn totalAt(level: u32) -> vec2u {
  return sumOfGroups((blockCount() + BLOCKS_PER_GROUP - 1) / BLOCKS_PER_GROUP, level);
}
