// Copies an owner's vertices to a site on a seam. Needs the bindings of passes/seams.wgsl.
#include "frame.wgsl"
#include "mask.wgsl"
#include "mesh.wgsl"
#include "pattern.wgsl"

// With a mask, the pass first runs the other way: a side that is masked out gives the owner its undisplaced position.
override MASKED_TO_OWNER = false;

fn close(site: u32, lane: u32, lanes: u32) {
  let flags = owners[site];
  let cuts = plans[site / SITES_PER_PATCH].cuts;
  let count = select(edgePoints(cuts), cornerPoints(cuts), site % SITES_PER_PATCH < 3)[site % 3];
  let start = starts[site];
  var ownerStart = starts[siteOf(flags)];
  if ((flags & LINK_COLLAPSED) != 0) {
    ownerStart = starts[siteOf(owners[site - site % SITES_PER_PATCH + (site + 1) % 3])];
  }

  for (var point = lane; point < count; point += lanes) {
    let step = select(point, count - 1 - point, (flags & LINK_REVERSED) != 0);
    if (MASKED_TO_OWNER) {
      let own = vertices[start + point];
      if ((flags & LINK_COLLAPSED) == 0 && maskAt(unpackVertex(own).uv) < MASKED_OUT) {
        vertices[ownerStart + step].positionAndDetail = own.positionAndDetail;
      }
      continue;
    }
    let owner = vertices[ownerStart + select(step, 0, (flags & LINK_COLLAPSED) != 0)];
    vertices[start + point].positionAndDetail = owner.positionAndDetail;
    if ((flags & LINK_SMOOTH) != 0) {
      vertices[start + point].normalAndUv.x = owner.normalAndUv.x;
      vertices[start + point].normalAndUv.y = owner.normalAndUv.y;
    }
  }
}
