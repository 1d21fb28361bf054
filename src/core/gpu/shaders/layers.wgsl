// What the passes over one layer share: see settings/layers.ts. cpu/layers.ts does the same on the CPU.
#include "parts.wgsl"
#include "quad.wgsl"

@group(0) @binding(25) var controlWeights: texture_2d<f32>;

fn blended(below: f32, own: f32, weight: f32) -> f32 {
  let whole = select(select(max(below, own), own, frame.blend == BLEND_MIX), below + own, frame.blend == BLEND_ADD);
  return below + weight * (whole - below);
}

// The layer's channel of the colours at a patch's corners, and in W how far a quad's fourth is from their plane.
fn cornerColors(input: u32) -> vec4f {
  if (frame.hasColorWeights == 0) {
    return vec4f(1, 1, 1, 0);
  }
  let record = patches[input];
  let own = vec3f(listed(controlWeights, record.x), listed(controlWeights, record.y), listed(controlWeights, record.z));
  if (!isHalf(kindOf(record.w))) {
    return vec4f(own, 0);
  }
  return vec4f(own, own.x - own.y - own.z + listed(controlWeights, patches[partnerOf(input, kindOf(record.w))].x));
}

fn colorAt(colors: vec4f, weights: vec3f) -> f32 {
  return colors.x + dot(colors.yz - colors.x, weights.yz) + colors.w * weights.y * weights.z;
}

// Every tile's pass works this out from the same numbers, so a point on a border is in exactly one of them.
fn tileAt(input: u32, uv: vec2f) -> vec2f {
  let point = mapFromUv() * uv + frame.tileSetOffset;
  let center = mapFromUv() * (loadCorners(patches[input]).uvs * vec3f(1.0 / 3)) + frame.tileSetOffset;
  return floor(point + clamp(center - point, vec2f(-TILE_SLACK), vec2f(TILE_SLACK)));
}
