// A patch's cuts, from the factors that the count pass has agreed on. Needs `frame` and `agreed`.
#include "mesh.wgsl"
#include "pattern.wgsl"

fn cutsAt(index: u32, level: u32) -> vec4u {
  let own = agreed[index];
  var partner = own;
  if (isHalf(requestedKind(own))) {
    partner = agreed[partnerOf(index, requestedKind(own))];
  }
  return cutPatch(own, partner, frame.partitioning, level);
}
