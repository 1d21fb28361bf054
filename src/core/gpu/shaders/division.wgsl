// A piece, and how it is about to be divided: pattern/divisions.ts, on the GPU.
#include "frame.wgsl"
#include "mesh.wgsl"

struct Parent {
  piece: vec4u,
  owners: array<u32, SITES_PER_PATCH>,
  sources: array<u32, SITES_PER_PATCH>,
  division: u32,
  // Among the children of its block.
  firstChild: u32,
}

fn childCount(division: u32) -> u32 {
  return 1 + countOneBits(division & 7);
}
