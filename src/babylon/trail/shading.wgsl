var trailMap: texture_2d<f32>;
var trailMapSampler: sampler;

fn trailLevel(uv: vec2f) -> f32 {
  let texel = textureSampleLevel(trailMap, trailMapSampler, uv, 0.0);
  return (2.0 * texel.r - 1.0) * texel.a;
}

// `window` holds the corner's X and Z, one over the side, and the depth.
fn tiltByTrail(normal: vec3f, position: vec3f, window: vec4f) -> vec3f {
  let uv = (position.xz - window.xy) * window.z;
  let step = vec2f(1.0 / f32(textureDimensions(trailMap).x), 0.0);
  let rise = vec2f(trailLevel(uv + step) - trailLevel(uv - step), trailLevel(uv + step.yx) - trailLevel(uv - step.yx));
  let slope = select(vec2f(0.0), rise * window.z * window.w / (2.0 * step.x), all(abs(uv - 0.5) <= vec2f(0.5)));
  return normalize(normal - vec3f(slope.x, 0.0, slope.y) * normal.y);
}
