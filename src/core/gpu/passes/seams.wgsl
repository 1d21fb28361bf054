// Gives each vertex on a seam or a crease its owner's position. Two evaluations could differ in the last bit.
#include "close-seam.wgsl"
#include "parts.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> seams: array<u32>;
@group(0) @binding(2) var<storage> plans: array<Plan>;
@group(0) @binding(3) var<storage> starts: array<u32>;
@group(0) @binding(4) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(5) var mask: texture_2d<f32>;
@group(0) @binding(6) var<storage> owners: array<u32>;
@group(0) @binding(7) var<storage> sources: array<u32>;
@group(0) @binding(8) var<storage> pieces: array<vec4u>;
@group(0) @binding(9) var<uniform> progress: Frame;

// Each part has its own mask.
fn closeIfOwn(site: u32, lane: u32, lanes: u32) {
  let index = site / SITES_PER_PATCH;
  if (!MASKED_TO_OWNER || isInPart(select(index, pieces[index].w, frame.inPieces != 0))) {
    close(site, lane, lanes);
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let thread = threadIndex(invocation);
  // Pieces have no list of seams, so each of their sites gets a thread.
  if (frame.inPieces == 0) {
    if (thread / SEAM_LANES < frame.seamCount) {
      closeIfOwn(seams[thread / SEAM_LANES], thread % SEAM_LANES, SEAM_LANES);
    }
  } else if (thread < SITES_PER_PATCH * progress.patchCount && sources[thread] == 2 * thread) {
    if (siteOf(owners[thread]) != thread || (owners[thread] & LINK_COLLAPSED) != 0) {
      closeIfOwn(thread, 0, 1);
    }
  }
}
