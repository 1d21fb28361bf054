// One thread a triangle: writes its three edges as a line list, for wireframes.
#include "frame.wgsl"

@group(0) @binding(0) var<uniform> totals: Totals;
@group(0) @binding(1) var<storage> indices: array<u32>;
@group(0) @binding(2) var<storage, read_write> lines: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> lineDraw: array<u32, 5>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let count = min(totals.indexCount / 3, arrayLength(&lines) / 3);
  let triangle = threadIndex(invocation);
  if (triangle == 0) {
    lineDraw = array(6 * count, 1, 0, 0, 0);
  }
  if (triangle < count) {
    for (var k = 0u; k < 3; k++) {
      lines[3 * triangle + k] = vec2u(indices[3 * triangle + k], indices[3 * triangle + (k + 1) % 3]);
    }
  }
}
