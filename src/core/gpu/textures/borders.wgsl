// For each axis, sums the steps across a map's border and beside it on either side: see heightfield/wrap.ts.
#include "frame.wgsl"

@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> steps: array<f32, 6>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = invocation.lane;
  if (index >= 6) {
    return;
  }
  let size = vec2i(textureDimensions(heights));
  let along = select(vec2i(1, 0), vec2i(0, 1), index >= 3);
  let last = dot(size, along) - 1;
  let ends = clamp(array(vec2i(0, last), vec2i(0, 1), vec2i(last - 1, last))[index % 3], vec2i(0), vec2i(last));
  var sum = vec4f();
  for (var line = 0; line < dot(size, along.yx); line++) {
    let start = along.yx * line;
    sum += abs(textureLoad(heights, start + along * ends.x, 0) - textureLoad(heights, start + along * ends.y, 0));
  }
  steps[index] = dot(sum, vec4f(1));
}
