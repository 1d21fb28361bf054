// Makes the next mip level. Each new texel is the mean of what it covers, as in heightfield/mips.ts.
#include "frame.wgsl"

@group(0) @binding(0) var finer: texture_2d<f32>;
@group(0) @binding(1) var coarser: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let size = textureDimensions(finer);
  let halved = textureDimensions(coarser);
  let texel = vec2u(threadIndex(invocation) % halved.x, threadIndex(invocation) / halved.x);
  if (texel.y >= halved.y) {
    return;
  }
  // In units of which both levels' texels are whole numbers.
  let start = texel * size;
  let end = start + size;
  var mean = vec4f();
  for (var row = start.y / halved.y; row * halved.y < end.y; row++) {
    for (var column = start.x / halved.x; column * halved.x < end.x; column++) {
      let old = vec2u(column, row);
      let share = vec2f(min((old + 1) * halved, end) - max(old * halved, start)) / vec2f(size);
      mean += share.x * share.y * textureLoad(finer, old, 0);
    }
  }
  textureStore(coarser, texel, mean);
}
