// One workgroup for each member with adaptive density: measures each patch as one whole piece.
#include "member.wgsl"
#include "piece-request.wgsl"
#include "raise-owners.wgsl"

@group(0) @binding(0) var<storage> patches: array<vec4u>;
@group(0) @binding(1) var<storage> controls: array<Control>;
@group(0) @binding(2) var<storage> creases: array<Crease>;
@group(0) @binding(3) var<storage> givenFactors: array<vec4f>;
@group(0) @binding(4) var<storage> owners: array<u32>;
@group(0) @binding(5) var<storage, read_write> requests: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> starts: array<atomic<u32>>;
@group(0) @binding(7) var<uniform> tracks: array<vec4u, TRACK_CELLS * TRACK_CELLS / 4>;
@group(0) @binding(8) var heights: texture_2d<f32>;
@group(0) @binding(9) var mips: texture_2d<f32>;
@group(0) @binding(10) var errors: texture_2d<f32>;
@group(0) @binding(11) var mask: texture_2d<f32>;
@group(0) @binding(12) var maskErrors: texture_2d<f32>;
@group(0) @binding(13) var stamp: texture_2d<f32>;
@group(0) @binding(14) var heightSampler: sampler;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let member = invocation.workgroup.x;
  frame = frames[member];
  let count = select(0, frame.patchCount, frame.inPieces != 0);
  for (var k = invocation.lane; k < count; k += WORKGROUP_SIZE) {
    requests[frame.firstPatch + k] = measurePiece(frame.firstPatch + k, mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1)).request;
  }
  storageBarrier();

  for (var k = invocation.lane; k < count; k += WORKGROUP_SIZE) {
    raiseOwners(frame.firstPatch + k);
  }
}
