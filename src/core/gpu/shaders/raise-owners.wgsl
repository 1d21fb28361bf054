// Needs the bindings `owners`, `requests` and, as atomics, `starts`.
#include "mesh.wgsl"
#include "pattern.wgsl"

// A visible piece marks the owners of its sites IN_USE, and raises their factors to its own.
fn raiseOwners(index: u32) {
  if ((requests[index].w & CULLED) != 0) {
    return;
  }
  let sites = sitesOf(index, requestedKind(requests[index]));
  for (var site = sites.x; site < sites.y; site++) {
    atomicMax(&starts[siteOf(owners[site])], IN_USE | requests[site / SITES_PER_PATCH][site % 3]);
  }
}
