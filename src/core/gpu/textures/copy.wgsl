// Copies a texture of any format to 32-bit floats, and finds their range. kernels.ts sets the two textures' types,
// and declares IS_SRGB, DIVISOR and HAS_ONE_CHANNEL.
#include "frame.wgsl"

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var copy: texture_storage_2d<rgba32float, write>;
// The greatest negated value and the greatest value, as `ordered` gives them, and 1 if a value was not finite.
@group(0) @binding(2) var<storage, read_write> extremes: array<atomic<u32>, 3>;

var<workgroup> nearby: array<atomic<u32>, 3>;

// Integers that are in the same order as the floats.
fn ordered(value: f32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(bits | 0x80000000, ~bits, bits >= 0x80000000);
}

// Heights are data, so the sampler's decoding is undone.
fn storedBytes(linear: vec3f) -> vec3f {
  let encoded = select(1.055 * pow(max(linear, vec3f(1e-9)), vec3f(1 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3f(0.0031308));
  return round(255 * encoded) / 255;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let size = textureDimensions(copy);
  let texel = vec2u(threadIndex(invocation) % size.x, threadIndex(invocation) / size.x);
  if (texel.y < size.y) {
    var values = vec4f(textureLoad(source, texel, 0)) / DIVISOR;
    if (IS_SRGB) {
      values = vec4f(storedBytes(values.rgb), values.a);
    }
    if (HAS_ONE_CHANNEL) {
      values = values.rrrr;
    }
    // A compiler may assume that there is no NaN or infinity, so look at the bits.
    let isWild = (bitcast<vec4u>(values) & vec4u(0x7fffffff)) > vec4u(0x5d000000);
    values = select(values, vec4f(0), isWild);
    textureStore(copy, texel, values);
    atomicMax(&nearby[0], ordered(-min(min(values.r, values.g), min(values.b, values.a))));
    atomicMax(&nearby[1], ordered(max(max(values.r, values.g), max(values.b, values.a))));
    if (any(isWild)) {
      atomicStore(&nearby[2], 1);
    }
  }
  workgroupBarrier();
  if (invocation.lane < 3) {
    atomicMax(&extremes[invocation.lane], atomicLoad(&nearby[invocation.lane]));
  }
}
