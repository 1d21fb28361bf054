// One thread for each texel: refills it, presses each mover's path into it, and writes it as a stamp.
#include "marks.wgsl"

// From the window's corner.
struct Press {
  start: vec2f,
  end: vec2f,
  radius: f32,
  pressure: f32,
}

@group(0) @binding(0) var<uniform> window: Window;
@group(0) @binding(1) var<storage> presses: array<Press>;
@group(0) @binding(2) var<storage, read_write> marks: array<vec2f>;
@group(0) @binding(3) var stamp: texture_storage_2d<rgba16float, write>;

// In radii. The rim peaks between the two.
const RIM_START = 0.55;
const RIM_END = 1.9;
const RIM_HEIGHT = 0.35;
// The share of the window, at each side, over which marks fade out.
const BORDER = 0.03;

fn markOf(press: Press, point: vec2f) -> vec2f {
  let span = press.end - press.start;
  let along = saturate(dot(point - press.start, span) / max(dot(span, span), 1e-12));
  let radii = distance(point, press.start + span * along) / press.radius;
  let across = saturate((radii - RIM_START) / (RIM_END - RIM_START));
  let hump = 4 * across * (1 - across);
  return press.pressure * vec2f(saturate(1 - radii * radii), RIM_HEIGHT * hump * hump);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let thread = i32(threadIndex(invocation));
  let texel = vec2i(thread % window.side, thread / window.side);
  if (texel.y >= window.side) {
    return;
  }
  let before = texel + window.corner - window.cornerBefore;
  let stayed = all(before >= vec2i(0)) && all(before < vec2i(window.side));
  var mark = select(vec2f(0), max(marks[markIndex(texel)] - window.refill * vec2f(1, RIM_HEIGHT), vec2f(0)), stayed);
  let point = vec2f(texel) + 0.5;
  for (var index = 0u; index < window.pressCount; index++) {
    mark = max(mark, markOf(presses[index], point));
  }
  marks[markIndex(texel)] = mark;

  // A dent flattens any rim in it, whichever came first.
  let level = mark.y * (1 - smoothstep(0.0, 0.6, mark.x)) - mark.x;
  let inset = min(point, f32(window.side) - point) / f32(window.side);
  textureStore(stamp, texel, vec4f(0.5 + level / 2, 0, 0, smoothstep(0.0, BORDER, min(inset.x, inset.y))));
}
