// One thread for each instance: copies its attributes from one vertex buffer to its place in the sorted list.
#include "instances.wgsl"

@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage> blockCounts: array<u32>;
// The words that an instance takes.
@group(0) @binding(3) var<uniform> stride: u32;
@group(0) @binding(4) var<storage> unsorted: array<u32>;
@group(0) @binding(5) var<storage, read_write> sorted: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  if (index >= instances.count) {
    return;
  }
  var place = blockCounts[workgroupIndex(invocation) * KEY_COUNT + keys[index]];
  for (var earlier = index - invocation.lane; earlier < index; earlier++) {
    place += u32(keys[earlier] == keys[index]);
  }
  for (var word = 0u; word < stride; word++) {
    sorted[place * stride + word] = unsorted[index * stride + word];
  }
}
