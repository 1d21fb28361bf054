// The height map, prefiltered to the thread's mip level. cpu/height.ts does the same on the CPU.
// Needs the bindings `frame` and `mips`, whose first level is the map's second.
#include "height.wgsl"
#include "wrap.wgsl"

// Stamps, masks, mips and the like cost registers even when they are off, so the vertex pass is also compiled without them.
override ALL_FEATURES = false;

// The level at which this thread reads the map.
var<private> mipLevel: f32;

struct Filtered {
  values: vec3f,
  // The first value's change across the whole map.
  slope: vec2f,
}

// A quadratic B-spline has a continuous slope. Bilinear filtering would flicker as vertices slide over texel borders.
fn splineAt(point: vec2f, level: u32) -> Filtered {
  let size = vec2f(textureDimensions(mips, level - 1));
  let texel = point * size;
  let cell = floor(texel);
  let cells = array(wrapCell(cell - 1, size, frame.wraps), wrapCell(cell, size, frame.wraps), wrapCell(cell + 1, size, frame.wraps));
  let t = fract(texel);
  let shares = mat3x2f((1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2);
  let changes = mat3x2f(t - 1, 1 - 2 * t, t);
  var sum = Filtered();
  for (var row = 0; row < 3; row++) {
    for (var column = 0; column < 3; column++) {
      let values = textureLoad(mips, vec2i(cells[column].x, cells[row].y), level - 1).xyz;
      sum.values += values * (shares[column].x * shares[row].y);
      sum.slope += values.x * vec2f(changes[column].x * shares[row].y, shares[column].x * changes[row].y);
    }
  }
  return Filtered(sum.values, sum.slope * size);
}

// The part of the result that comes from the mips. Below level 1, the map itself makes up the rest.
fn fromMips(point: vec2f) -> Filtered {
  let level = min(mipLevel, f32(textureNumLevels(mips)));
  var sum = Filtered();
  for (var near = max(floor(level), 1); near < level + 1; near += 1) {
    let share = 1 - abs(level - near);
    let spline = splineAt(point, u32(near));
    sum = Filtered(sum.values + share * spline.values, sum.slope + share * spline.slope);
  }
  return sum;
}

fn mipShare() -> f32 {
  return select(0, min(mipLevel, 1), ALL_FEATURES);
}

fn blurredAt(uv: vec2f) -> Filtered {
  let heights = fromMips(mapFromUv() * uv + frame.mapOffset);
  return Filtered((heights.values - mipShare() * frame.midLevel) * frame.heightScale, heights.slope * frame.heightScale * mapFromUv());
}

fn offsetsAt(uv: vec2f) -> vec3f {
  if (mipShare() == 0) {
    return unfilteredOffsetsAt(uv);
  }
  return blurredAt(uv).values + (1 - mipShare()) * unfilteredOffsetsAt(uv);
}

fn heightSampleAt(uv: vec2f) -> HeightSample {
  var height = HeightSample();
  if (mipShare() < 1) {
    height = unfilteredSampleAt(uv);
  }
  if (mipShare() > 0) {
    let blurred = blurredAt(uv);
    height = HeightSample(blurred.values.x + (1 - mipShare()) * height.offset, blurred.slope + (1 - mipShare()) * height.slope);
  }
  return height;
}
