// A trail's marks: for each texel, how deep it is dented and how high its rim stands, both from 0 to 1.
// They are stored by world texel, wrapped around, so that the window can move without a copy.
#include "frame.wgsl"

struct Window {
  // In world texels, as are all lengths here.
  corner: vec2i,
  cornerBefore: vec2i,
  side: i32,
  pressCount: u32,
  refill: f32,
}

// `side` is a power of two.
fn markIndex(texel: vec2i) -> i32 {
  let wrapped = (window.corner + texel) & vec2i(window.side - 1);
  return wrapped.y * window.side + wrapped.x;
}
