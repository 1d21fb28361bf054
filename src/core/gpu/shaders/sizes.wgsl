// A size is (triangles, vertices). Needs the binding `frame`.
#include "frame.wgsl"

struct GroupSum {
  triangles: atomic<u32>,
  vertices: atomic<u32>,
}

fn afterPoke(size: vec2u) -> vec2u {
  return vec2u(frame.pokeFactor * size.x, size.y + select(0, size.x, frame.pokeFactor > 1));
}

fn fits(size: vec2u, limit: vec2u) -> bool {
  return all(afterPoke(size) <= limit);
}
