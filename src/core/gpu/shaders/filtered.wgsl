// The height map at the thread's mip level.
#include "height.wgsl"
#include "mips.wgsl"

fn mipShare() -> f32 {
  return select(0, min(mipLevel, 1), RICH);
}

fn blurredAt(uv: vec2f) -> Filtered {
  let heights = fromMips(mapFromUv() * uv + frame.mapOffset);
  return Filtered((heights.values - mipShare() * frame.midLevel) * frame.heightScale, heights.slope * frame.heightScale * mapFromUv());
}

fn offsetsAt(uv: vec2f) -> vec3f {
  if (mipShare() == 0) {
    return sharpOffsetsAt(uv);
  }
  return blurredAt(uv).values + (1 - mipShare()) * sharpOffsetsAt(uv);
}

fn reliefAt(uv: vec2f) -> Relief {
  var relief = Relief();
  if (mipShare() < 1) {
    relief = sharpReliefAt(uv);
  }
  if (mipShare() > 0) {
    let blurred = blurredAt(uv);
    relief = Relief(blurred.values.x + (1 - mipShare()) * relief.offset, blurred.slope + (1 - mipShare()) * relief.slope);
  }
  return relief;
}
