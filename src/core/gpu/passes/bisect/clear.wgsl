// Empties the table of nodes, the list of those that want to be split, and the counts.
#include "frame.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read_write> nodes: array<array<u32, 3>>;
@group(0) @binding(2) var<storage, read_write> wanted: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> searchProgress: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  if (index < frame.nodeSlots) {
    nodes[index] = array<u32, 3>();
  }
  if (index < 2 * frame.pieceLimit) {
    wanted[index] = vec2u(0);
  }
  if (index < arrayLength(&searchProgress)) {
    searchProgress[index] = vec4u(0);
  }
}
