// One thread for each patch: takes each edge's factor from its owner, decides which sites emit, and sums level 0.
#include "sums.wgsl"
#include "mesh.wgsl"
#include "pattern.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> requests: array<vec4u>;
@group(0) @binding(2) var<storage> owners: array<u32>;
@group(0) @binding(3) var<storage> sources: array<u32>;
@group(0) @binding(4) var<storage> starts: array<u32>;
@group(0) @binding(5) var<storage, read_write> resolvedFactors: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> blockSums: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> groupSums: array<GroupSum>;

var<workgroup> blockSum: GroupSum;

fn isInUse(site: u32) -> bool {
  return frame.marksSites == 0 || starts[siteOf(owners[site])] >= IN_USE;
}

fn emits(site: u32, inUse: bool) -> bool {
  return sources[site] == 2 * site && (inUse || frame.cull == CULL_COARSEN);
}

fn agreeOnSide(index: u32, side: u32) -> u32 {
  let corner = SITES_PER_PATCH * index + side;
  let edge = corner + 3;
  let owner = siteOf(owners[edge]);
  let inUse = isInUse(edge);
  var factor = requests[owner / SITES_PER_PATCH][owner % 3];
  if (frame.inPieces != 0) {
    factor = starts[owner] & FACTOR_MASK;
  }
  return select(ONE, factor, inUse) | select(0, EMITS_EDGE, emits(edge, inUse)) | select(0, EMITS_CORNER, emits(corner, isInUse(corner)));
}

fn resolveFactors(index: u32) -> vec4u {
  let own = requests[index];
  let kind = requestedKind(own);
  var factors = vec4u(agreeOnSide(index, 0), agreeOnSide(index, 1), agreeOnSide(index, 2), own.w);
  if (isHalf(kind)) {
    let partner = requests[partnerOf(index, kind)];
    let inside = max(own.xw & vec2u(FACTOR_MASK), partner.xw & vec2u(FACTOR_MASK));
    factors.x = inside.x | (factors.x & EMITS_CORNER);
    factors.w = inside.y | (own.w & partner.w & FLAGS) | (kind << SEGMENTS_SHIFT);
  }
  if (frame.isolines != 0) {
    let lines = factors.w & FACTOR_MASK;
    let hasNone = kind == KIND_OTHER_HALF || frame.detail <= 0;
    let flags = (factors.w & FLAGS) | select(0, DROPPED, hasNone) | (KIND_ISOLINES << SEGMENTS_SHIFT);
    return vec4u(u32(max(frame.detail, 1) * 65536 + 0.5), lines, lines, lines | flags);
  }
  return factors;
}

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
