// One thread for each refined point or patch of a cage: brings it up to date with the cage's pose.
#include "frame.wgsl"
#include "mesh.wgsl"
#include "refine.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read_write> controls: array<Control>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  refine(threadIndex(invocation));
}
