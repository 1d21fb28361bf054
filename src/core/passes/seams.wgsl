// Gives each vertex on a seam or a crease its owner's position. Two evaluations could differ in the last bit.
// With `RICH` it runs first and the other way: a side that is masked out gives the owner its unmoved position.
#include "mask.wgsl"
#include "frame.wgsl"
#include "mesh.wgsl"
#include "pattern.wgsl"

struct Seam {
  site: u32,
  ownerAndFlags: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> seams: array<Seam>;
@group(0) @binding(2) var<storage> plans: array<Plan>;
@group(0) @binding(3) var<storage> starts: array<u32>;
@group(0) @binding(4) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(5) var mask: texture_2d<f32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let thread = threadIndex(invocation);
  if (thread / SEAM_LANES >= frame.seamCount) {
    return;
  }
  let seam = seams[thread / SEAM_LANES];
  let flags = seam.ownerAndFlags;
  let cuts = plans[seam.site / SITES_PER_PATCH].cuts;
  let count = select(edgePoints(cuts), cornerPoints(cuts), seam.site % SITES_PER_PATCH < 3)[seam.site % 3];
  let start = starts[seam.site];
  let ownerStart = starts[flags >> SEAM_FLAGBITS];

  for (var point = thread % SEAM_LANES; point < count; point += SEAM_LANES) {
    let step = select(point, count - 1 - point, (flags & SEAM_REVERSED) != 0);
    if (RICH) {
      let own = vertices[start + point];
      if ((flags & SEAM_COLLAPSED) == 0 && maskAt(unpackVertex(own).uv) == 0) {
        vertices[ownerStart + step].positionAndDetail = own.positionAndDetail;
      }
      continue;
    }
    let owner = vertices[ownerStart + select(step, 0, (flags & SEAM_COLLAPSED) != 0)];
    vertices[start + point].positionAndDetail = owner.positionAndDetail;
    if ((flags & SEAM_SMOOTH) != 0) {
      vertices[start + point].normalAndUv.x = owner.normalAndUv.x;
      vertices[start + point].normalAndUv.y = owner.normalAndUv.y;
    }
  }
}
