// A patch's rounded factors at one level of the budget, from those that the count pass has resolved.
// Needs the bindings `frame` and `resolvedFactors`.
#include "mesh.wgsl"
#include "pattern.wgsl"

fn cutsAt(index: u32, level: u32) -> vec4u {
  let own = resolvedFactors[index];
  var partner = own;
  if (isHalf(requestedKind(own))) {
    partner = resolvedFactors[partnerOf(index, requestedKind(own))];
  }
  return cutPatch(own, partner, frame.partitioning, level);
}

fn sizeAt(index: u32, level: u32) -> vec2u {
  return patchSize(cutsAt(index, level), requestedKind(resolvedFactors[index]));
}
