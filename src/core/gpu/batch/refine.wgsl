// One workgroup for each member: moves the refined points of its cage with its pose.
#include "member.wgsl"
#include "mesh.wgsl"
#include "refine.wgsl"

@group(0) @binding(0) var<storage, read_write> controls: array<Control>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  frame = frames[invocation.workgroup.x];
  let count = select(0, frame.controlCount - frame.cageCount, frame.patchCount > 0 && frame.jointCount + frame.morphCount > 0);
  for (var point = invocation.lane; point < count; point += WORKGROUP_SIZE) {
    refinePoint(point);
  }
}
