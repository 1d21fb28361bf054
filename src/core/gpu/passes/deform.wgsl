// One thread for each control: morphs and skins it.
#include "skin.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> influences: array<Influences>;
@group(0) @binding(2) var<storage> morphs: array<Control>;
// Each joint's matrix, then each target's weight.
@group(0) @binding(3) var<storage> pose: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> controls: array<Control>;
@group(0) @binding(5) var<storage, read_write> controlExtras: array<ControlExtras>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  if (threadIndex(invocation) < frame.cageCount) {
    deformControl(threadIndex(invocation));
  }
}
