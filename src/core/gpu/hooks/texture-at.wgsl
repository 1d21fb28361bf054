// Added to hooks that declare a texture.

// Blends the four nearest texels, and repeats outside 0 to 1. Float textures cannot be filtered everywhere.
fn textureAt(picture: texture_2d<f32>, uv: vec2f) -> vec4f {
  let size = vec2i(textureDimensions(picture));
  let texel = fract(uv) * vec2f(size) - 0.5;
  let low = (vec2i(floor(texel)) + size) % size;
  let high = (low + 1) % size;
  let within = fract(texel);
  let lower = mix(textureLoad(picture, low, 0), textureLoad(picture, vec2i(high.x, low.y), 0), within.x);
  let upper = mix(textureLoad(picture, vec2i(low.x, high.y), 0), textureLoad(picture, high, 0), within.x);
  return mix(lower, upper, within.y);
}
