// Writes as many bytes as a tessellation does, in the fastest order, and does nothing else.
#include "frame.wgsl"

@group(0) @binding(0) var<storage, read_write> vertices: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> indices: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let thread = threadIndex(invocation);
  // Bits that no memory compressor can shorten.
  let bits = thread * vec4u(0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f);
  if (thread < arrayLength(&vertices)) {
    vertices[thread] = bits;
  }
  if (thread < arrayLength(&indices)) {
    indices[thread] = bits;
  }
}
