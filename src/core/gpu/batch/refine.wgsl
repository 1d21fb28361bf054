// One workgroup for each member: brings the refined points and polynomials of its cage up to date with its pose.
#include "member.wgsl"
#include "mesh.wgsl"
#include "refine.wgsl"

@group(0) @binding(0) var<storage, read_write> controls: array<Control>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  frame = frames[invocation.workgroup.x];
  let count = select(0, frame.polynomialPatches + frame.controlCount - frame.cageCount, frame.patchCount > 0);
  for (var item = invocation.lane; item < count; item += WORKGROUP_SIZE) {
    refine(item);
  }
}
