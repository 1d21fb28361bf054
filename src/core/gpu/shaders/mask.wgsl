// Needs the bindings `frame` and `mask`.

fn maskTexel(texel: vec2i) -> f32 {
  return textureLoad(mask, clamp(texel, vec2i(0), vec2i(textureDimensions(mask)) - 1), 0).r;
}

fn maskAt(uv: vec2f) -> f32 {
  if (frame.masks == 0) {
    return 1;
  }
  let texel = uv * vec2f(textureDimensions(mask)) - 0.5;
  let cell = vec2i(floor(texel));
  let lower = mix(maskTexel(cell), maskTexel(cell + vec2i(1, 0)), fract(texel.x));
  let upper = mix(maskTexel(cell + vec2i(0, 1)), maskTexel(cell + 1), fract(texel.x));
  return saturate(mix(lower, upper, fract(texel.y)));
}
