// One workgroup: turns each block's count of children into an offset, by a prefix sum.
// Splitting ends when a level adds no piece, or when its pieces do not fit.
#include "scan.wgsl"

@group(0) @binding(0) var<storage, read_write> frame: Frame;
@group(0) @binding(1) var<storage, read_write> blockChildren: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let lane = invocation.lane;
  // Every lane reaches the barriers: some Metal compilers break an early return that one lane decides for all.
  let count = select(frame.patchCount, 0, frame.parentCount == 0);
  storageBarrier();

  let blocks = (count + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE;
  let share = (blocks + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE;
  let end = min((lane + 1) * share, blocks);
  var own = 0u;
  for (var block = lane * share; block < end; block++) {
    own += blockChildren[block];
  }
  var total = scanLanes(lane, vec2u(own, 0)).x;
  for (var block = lane * share; block < end; block++) {
    let children = blockChildren[block];
    blockChildren[block] = total;
    total += children;
  }

  if (count > 0 && lane == WORKGROUP_SIZE - 1) {
    let goesOn = total > count && total <= frame.pieceLimit;
    frame.parentCount = select(0, count, goesOn);
    frame.patchCount = select(count, total, goesOn);
    frame.wantedPieces = select(0, total, total > frame.pieceLimit);
  }
}
