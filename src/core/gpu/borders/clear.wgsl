// One workgroup for each side that is about to be gathered: forgets its samples.
#include "pool.wgsl"

@group(0) @binding(1) var<storage> jobs: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  if (workgroupIndex(invocation) >= jobs[0]) {
    return;
  }
  let side = jobs[1 + workgroupIndex(invocation)];
  setWord(side + SIDE_COUNT, 0);
  for (var end = invocation.lane; end < word(side + SIDE_ENDCOUNT); end += WORKGROUP_SIZE) {
    setWord(word(side + SIDE_ENDS) + END_SIZE * end + END_POINT + POINT_WEIGHT, 0);
  }
}
