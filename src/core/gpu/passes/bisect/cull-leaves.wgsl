// One thread for each leaf: culls it, and asks for its lattice.
#include "clear.wgsl"
#include "pattern.wgsl"
#include "pieces.wgsl"
#include "outside.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> patches: array<vec4u>;
@group(0) @binding(2) var<storage> controls: array<Control>;
@group(0) @binding(3) var<storage> pieces: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> requests: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> groupSums: array<GroupSum>;
@group(0) @binding(6) var<storage, read_write> counters: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  clearSums(workgroupIndex(invocation), invocation.lane);
  let index = threadIndex(invocation);
  if (index < frame.patchCount) {
    let isCulled = frame.cull != CULL_NONE && isOutside(pieces[index].w, weightsOfPiece(pieces[index]));
    let flags = select(0, CULLED | select(0, DROPPED, frame.cull == CULL_DROP), isCulled);
    requests[index] = vec4u(frame.lattice * ONE) | vec4u(0, 0, 0, flags | (KIND_LATTICE << SEGMENTS_SHIFT));
  }
}
