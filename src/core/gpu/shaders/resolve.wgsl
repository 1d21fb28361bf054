// Takes each edge's factor from its owner, and decides which sites emit vertices.
// Needs the bindings `frame`, `requests`, `owners`, `sources` and `starts`.
#include "mesh.wgsl"
#include "pattern.wgsl"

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
  if (frame.inPieces != 0 && frame.lattice == 0) {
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
