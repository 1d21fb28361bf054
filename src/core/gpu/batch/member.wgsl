// A batch has a record for each of its meshes, or members. Most of its passes give each member one workgroup.
#include "sizes.wgsl"

@group(0) @binding(20) var<storage> frames: array<Frame>;

// The record of the member that this thread works on. One that is not drawn has no patches.
var<private> frame: Frame;

// CHUNK_SIZE triangles, or vertices, of the output.
struct Chunk {
  member: u32,
  // The patch in which it begins.
  firstPatch: u32,
  // The end of the member's triangles, or vertices.
  end: u32,
  level: u32,
  // From a triangle to the vertex that poking adds to it, modulo 2³².
  apexOffset: u32,
}
