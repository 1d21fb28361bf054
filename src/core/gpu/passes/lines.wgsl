// One thread for each triangle: writes its three edges as a line list, for wireframes.
#include "frame.wgsl"

@group(0) @binding(0) var<uniform> totals: Totals;
@group(0) @binding(1) var<storage> indices: array<u32>;
@group(0) @binding(2) var<storage, read_write> lines: array<vec2u>;
@group(0) @binding(3) var<storage> groupDraws: array<Draw>;
@group(0) @binding(4) var<storage, read_write> lineDraws: array<Draw>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let count = min(totals.indexCount / 3, arrayLength(&lines) / 3);
  let triangle = threadIndex(invocation);
  if (triangle < arrayLength(&lineDraws)) {
    let draw = groupDraws[triangle];
    let range = 2 * min(vec2u(draw.firstIndex, draw.firstIndex + draw.indexCount), vec2u(3 * count));
    lineDraws[triangle] = Draw(range.y - range.x, draw.instanceCount, range.x, 0, 0);
  }
  if (triangle < count) {
    for (var k = 0u; k < 3; k++) {
      lines[3 * triangle + k] = vec2u(indices[3 * triangle + k], indices[3 * triangle + (k + 1) % 3]);
    }
  }
}
