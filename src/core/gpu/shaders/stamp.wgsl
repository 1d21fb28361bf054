// Presses a stamp into the surface. cpu/stamp.ts does the same on the CPU. Needs the bindings `frame` and `stamp`.
#include "mesh.wgsl"

// A texel's red, which is its height, and its alpha.
fn stampTexel(texel: vec2i) -> vec2f {
  return saturate(textureLoad(stamp, clamp(texel, vec2i(0), vec2i(textureDimensions(stamp)) - 1), 0).ra);
}

fn levelOf(redAndAlpha: vec2f) -> f32 {
  return (2 * redAndAlpha.x - 1) * redAndAlpha.y;
}

fn stampLevel(texel: vec2f) -> f32 {
  let cell = vec2i(floor(texel));
  let within = fract(texel);
  let lower = mix(stampTexel(cell), stampTexel(cell + vec2i(1, 0)), within.x);
  let upper = mix(stampTexel(cell + vec2i(0, 1)), stampTexel(cell + 1), within.x);
  return levelOf(mix(lower, upper, within.y));
}

fn pressStamp(point: ptr<function, SurfacePoint>) {
  let uv = vec4f((*point).position, 1) * mat2x4f(frame.stampU, frame.stampV);
  if (frame.stamps == 0 || any(uv != saturate(uv))) {
    return;
  }
  let size = vec2f(textureDimensions(stamp));
  let texel = uv * size - 0.5;
  (*point).position += frame.stampLift.xyz * stampLevel(texel);
  if (frame.stampTiltsNormals == 0) {
    return;
  }
  let slope = size * vec2f(
    stampLevel(texel + vec2f(0.5, 0)) - stampLevel(texel - vec2f(0.5, 0)),
    stampLevel(texel + vec2f(0, 0.5)) - stampLevel(texel - vec2f(0, 0.5)),
  );
  // The lift is a shear, and this is its inverse transpose.
  let gradient = frame.stampU.xyz * slope.x + frame.stampV.xyz * slope.y;
  let normal = (*point).normal;
  (*point).normal = unitOr(normal - gradient * dot(frame.stampLift.xyz, normal), normal);
}
