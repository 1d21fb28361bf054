// One thread for each patch: takes each edge's factor from its owner, decides which sites emit, and sums level 0.
#include "sums.wgsl"
#include "resolve.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> requests: array<vec4u>;
@group(0) @binding(2) var<storage> owners: array<u32>;
@group(0) @binding(3) var<storage> sources: array<u32>;
@group(0) @binding(4) var<storage> starts: array<u32>;
@group(0) @binding(5) var<storage, read_write> resolvedFactors: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> blockSums: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> groupSums: array<GroupSum>;

var<workgroup> blockSum: GroupSum;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  if (index < frame.patchCount) {
    let factors = resolveFactors(index);
    resolvedFactors[index] = factors;
    let kind = requestedKind(factors);
    var partner = vec4u(ONE);
    for (var side = 1u; isHalf(kind) && side < 3; side++) {
      partner[side] = agreeOnSide(partnerOf(index, kind), side);
    }
    let size = patchSize(cutPatch(factors, partner, frame.partitioning, 0), kind);
    atomicAdd(&blockSum.triangles, size.x);
    atomicAdd(&blockSum.vertices, size.y);
  }
  workgroupBarrier();

  let block = workgroupIndex(invocation);
  if (invocation.lane == 0 && block < blockCount()) {
    let size = vec2u(atomicLoad(&blockSum.triangles), atomicLoad(&blockSum.vertices));
    blockSums[blockSlot(block, 0)] = size;
    addToGroup(block, 0, size);
  }
}
