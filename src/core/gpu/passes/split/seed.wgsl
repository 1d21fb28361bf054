// One thread for each patch: starts the splitting with one piece that is the whole patch.
#include "frame.wgsl"
#include "mesh.wgsl"

@group(0) @binding(0) var<storage, read_write> frame: Frame;
@group(0) @binding(1) var<storage> inputOwners: array<array<u32, SITES_PER_PATCH>>;
@group(0) @binding(2) var<storage> inputSources: array<array<u32, SITES_PER_PATCH>>;
@group(0) @binding(3) var<storage, read_write> pieceOwners: array<array<u32, SITES_PER_PATCH>>;
@group(0) @binding(4) var<storage, read_write> pieceSources: array<array<u32, SITES_PER_PATCH>>;
@group(0) @binding(5) var<storage, read_write> pieces: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> marks: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  if (index == 0) {
    frame.patchCount = frame.inputPatchCount;
    frame.parentCount = frame.inputPatchCount;
  }
  if (index < frame.inputPatchCount) {
    pieces[index] = vec4u(0, WHOLE_WEIGHT, WHOLE_WEIGHT << 16, index);
    pieceOwners[index] = inputOwners[index];
    pieceSources[index] = inputSources[index];
    marks[index] = vec4u(0);
  }
}
