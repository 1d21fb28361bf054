// One thread for each texel of a square around one print: adds the picture's dents and rims to the marks.
#include "marks.wgsl"

struct Print {
  // From the window's corner.
  center: vec2f,
  // The picture's U and V at an offset from the centre are 0.5 + dot(offset, these).
  alongU: vec2f,
  alongV: vec2f,
  first: vec2i,
  side: i32,
}

@group(0) @binding(0) var<uniform> window: Window;
@group(0) @binding(1) var<uniform> print: Print;
@group(0) @binding(2) var<storage, read_write> marks: array<vec2f>;
@group(0) @binding(3) var picture: texture_2d<f32>;
@group(0) @binding(4) var pictureSampler: sampler;

fn bilinear(texels: vec4f, within: vec2f) -> f32 {
  return mix(mix(texels.w, texels.z, within.x), mix(texels.x, texels.y, within.x), within.y);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let thread = i32(threadIndex(invocation));
  let texel = print.first + vec2i(thread % print.side, thread / print.side);
  let uv = 0.5 + (vec2f(texel) + 0.5 - print.center) * mat2x2f(print.alongU, print.alongV);
  if (any(texel >= vec2i(window.side)) || any(uv != saturate(uv))) {
    return;
  }
  let size = vec2f(textureDimensions(picture));
  let cell = (floor(uv * size - 0.5) + 1) / size;
  let within = fract(uv * size - 0.5);
  let red = bilinear(textureGather(0, picture, pictureSampler, cell), within);
  let level = (2 * red - 1) * bilinear(textureGather(3, picture, pictureSampler, cell), within);
  marks[markIndex(texel)] = max(marks[markIndex(texel)], saturate(vec2f(-level, level)));
}
