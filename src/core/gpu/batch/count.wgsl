// One workgroup for each member: takes each edge's factor from its owner, and sums level 0.
#include "cuts.wgsl"
#include "levels.wgsl"
#include "resolve.wgsl"

@group(0) @binding(0) var<uniform> capacity: vec2u;
@group(0) @binding(1) var<storage, read_write> chunkSums: array<GroupSum>;
@group(0) @binding(2) var<storage> requests: array<vec4u>;
@group(0) @binding(3) var<storage> owners: array<u32>;
@group(0) @binding(4) var<storage> sources: array<u32>;
@group(0) @binding(5) var<storage> starts: array<u32>;
@group(0) @binding(6) var<storage, read_write> resolvedFactors: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> memberSizes: array<MemberSizes>;

var<workgroup> memberSum: GroupSum;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let member = invocation.workgroup.x;
  frame = frames[member];
  for (var k = invocation.lane; k < frame.patchCount; k += WORKGROUP_SIZE) {
    resolvedFactors[frame.firstPatch + k] = resolveFactors(frame.firstPatch + k);
  }
  storageBarrier();

  for (var k = invocation.lane; k < frame.patchCount; k += WORKGROUP_SIZE) {
    let size = sizeAt(frame.firstPatch + k, 0);
    atomicAdd(&memberSum.triangles, size.x);
    atomicAdd(&memberSum.vertices, size.y);
  }
  workgroupBarrier();

  if (invocation.lane == 0) {
    let size = vec2u(atomicLoad(&memberSum.triangles), atomicLoad(&memberSum.vertices));
    memberSizes[member].atLevel[0] = size;
    addChunks(BOUND, min(size, frame.budget));
  }
}
