// One thread a patch: takes each edge's factor from its owner, decides which sites emit, and sums level 0.
#include "sums.wgsl"
#include "mesh.wgsl"
#include "pattern.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> requests: array<vec4u>;
@group(0) @binding(2) var<storage> owners: array<u32>;
@group(0) @binding(3) var<storage> sources: array<u32>;
@group(0) @binding(4) var<storage> starts: array<u32>;
@group(0) @binding(5) var<storage, read_write> agreed: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> blockSums: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> groupSums: array<GroupSum>;

var<workgroup> blockSum: GroupSum;

fn isTouched(site: u32) -> bool {
  return frame.marksSites == 0 || starts[owners[site]] == TOUCHED;
}

fn emits(site: u32, touched: bool) -> bool {
  return sources[site] == 2 * site && (touched || frame.cull == CULL_COARSEN);
}

fn agreeOnSide(index: u32, side: u32) -> u32 {
  let corner = SITES_PER_PATCH * index + side;
  let edge = corner + 3;
  let owner = owners[edge];
  let touched = isTouched(edge);
  let factor = select(ONE, requests[owner / SITES_PER_PATCH][owner % 3], touched);
  return factor | select(0, EMITS_EDGE, emits(edge, touched)) | select(0, EMITS_CORNER, emits(corner, isTouched(corner)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  if (index < frame.patchCount) {
    let factors = vec4u(agreeOnSide(index, 0), agreeOnSide(index, 1), agreeOnSide(index, 2), requests[index].w);
    agreed[index] = factors;
    let size = patchSize(cutPatch(factors, frame.partitioning, 0));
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
