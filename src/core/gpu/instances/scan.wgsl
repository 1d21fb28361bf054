// One workgroup: turns each block's count of a key into where those instances start in the sorted list.
#include "instances.wgsl"

@group(0) @binding(1) var<storage, read_write> blockCounts: array<u32>;
// For each bucket, the instances in view, and then all of them.
@group(0) @binding(2) var<storage, read_write> bucketCounts: array<u32>;

var<workgroup> totals: array<u32, KEY_COUNT>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let key = invocation.lane;
  let blocks = select(0, (instances.count + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE, key < KEY_COUNT);
  for (var block = 0u; block < blocks; block++) {
    totals[key] += blockCounts[block * KEY_COUNT + key];
  }
  workgroupBarrier();

  if (key >= KEY_COUNT) {
    return;
  }
  bucketCounts[key] = totals[key] + select(0, totals[key & ~1u], key % 2 == 1);
  var start = 0u;
  for (var earlier = 0u; earlier < key; earlier++) {
    start += totals[earlier];
  }
  for (var block = 0u; block < blocks; block++) {
    let count = blockCounts[block * KEY_COUNT + key];
    blockCounts[block * KEY_COUNT + key] = start;
    start += count;
  }
}
