// Gives each vertex on a seam or a crease its owner's position. Two evaluations could differ in the last bit.
#include "mask.wgsl"
#include "frame.wgsl"
#include "mesh.wgsl"
#include "pattern.wgsl"

// With a mask, the pass first runs the other way: a side that is masked out gives the owner its undisplaced position.
override MASKED_TO_OWNER = false;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> seams: array<u32>;
@group(0) @binding(2) var<storage> plans: array<Plan>;
@group(0) @binding(3) var<storage> starts: array<u32>;
@group(0) @binding(4) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(5) var mask: texture_2d<f32>;
@group(0) @binding(6) var<storage> owners: array<u32>;
@group(0) @binding(7) var<storage> sources: array<u32>;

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

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let thread = threadIndex(invocation);
  // Pieces have no list of seams, so each of their sites gets a thread.
  if (frame.inPieces == 0) {
    if (thread / SEAM_LANES < frame.seamCount) {
      close(seams[thread / SEAM_LANES], thread % SEAM_LANES, SEAM_LANES);
    }
  } else if (thread < SITES_PER_PATCH * frame.patchCount && sources[thread] == 2 * thread) {
    if (siteOf(owners[thread]) != thread || (owners[thread] & LINK_COLLAPSED) != 0) {
      close(thread, 0, 1);
    }
  }
}
