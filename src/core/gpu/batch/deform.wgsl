// One workgroup for each member: morphs and skins its controls.
#include "member.wgsl"
#include "skin.wgsl"

@group(0) @binding(0) var<storage> influences: array<Influences>;
@group(0) @binding(1) var<storage> morphs: array<Control>;
@group(0) @binding(2) var<storage> pose: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> controls: array<Control>;
@group(0) @binding(4) var<storage, read_write> controlExtras: array<ControlExtras>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let member = invocation.workgroup.x;
  frame = frames[member];
  let count = select(0, frame.cageCount, frame.patchCount > 0 && frame.jointCount + frame.morphCount > 0);
  for (var k = invocation.lane; k < count; k += WORKGROUP_SIZE) {
    deformControl(k);
  }
}
