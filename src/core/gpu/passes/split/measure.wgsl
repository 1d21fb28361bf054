// One thread for each piece: culls it, works out the factors it asks for, and marks the edges whose factor calls for a
// split.
#include "parts.wgsl"
#include "piece-request.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> patches: array<vec4u>;
@group(0) @binding(2) var<storage> controls: array<Control>;
@group(0) @binding(3) var<storage> creases: array<Crease>;
// Where layers are measured, their bounds are bound here, as there is no ninth storage buffer.
@group(0) @binding(4) var<storage> givenFactors: array<vec4f>;
@group(0) @binding(5) var<storage> pieces: array<vec4u>;
@group(0) @binding(6) var<storage> owners: array<u32>;
@group(0) @binding(7) var<storage, read_write> requests: array<vec4u>;
@group(0) @binding(8) var<storage, read_write> marks: array<u32>;
@group(0) @binding(9) var<uniform> tracks: array<vec4u, TRACK_CELLS * TRACK_CELLS / 4>;
@group(0) @binding(10) var heights: texture_2d<f32>;
@group(0) @binding(11) var heightSampler: sampler;
@group(0) @binding(12) var mips: texture_2d<f32>;
@group(0) @binding(13) var errors: texture_2d<f32>;
@group(0) @binding(14) var mask: texture_2d<f32>;
@group(0) @binding(15) var maskErrors: texture_2d<f32>;
@group(0) @binding(16) var stamp: texture_2d<f32>;
// The frame that the splitting passes write to.
@group(0) @binding(17) var<uniform> progress: Frame;

fn markEdges(index: u32, factors: vec4f, lengths: vec3f) {
  let asked = max(factors.xyz, factors.w * select(lengths / greatestOf(lengths), vec3f(1), greatestOf(lengths) == 0));
  for (var side = 0u; side < 3; side++) {
    let owner = owners[SITES_PER_PATCH * index + 3 + side];
    if (asked[side] > frame.splitFactor && (owner & LINK_COLLAPSED) == 0) {
      marks[4 * (siteOf(owner) / SITES_PER_PATCH) + siteOf(owner) % 3] = 1;
    }
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  if (index >= progress.patchCount || progress.parentCount == 0 || !isInPart(pieces[index].w)) {
    return;
  }
  for (var site = 0u; site < SITES_PER_PATCH * frame.hasParts; site++) {
    isHeld |= !isInPart(pieces[siteOf(owners[SITES_PER_PATCH * index + site]) / SITES_PER_PATCH].w);
  }
  if (frame.layered != 0) {
    layerBounds = mat4x4f(givenFactors[4 * index], givenFactors[4 * index + 1], givenFactors[4 * index + 2], givenFactors[4 * index + 3]);
  }
  let measured = measurePiece(pieces[index].w, weightsOfPiece(pieces[index]));
  requests[index] = measured.request;

  // Of two marked edges, the longer is split first. The margin keeps rounding out of a tie.
  let lengths = measured.lengths;
  marks[4 * index + 3] = dot(vec3u(lengths.yzx > 1.001 * lengths.zxy), vec3u(1, 2, 4));
  if ((measured.request.w & CULLED) == 0) {
    markEdges(index, measured.factors, lengths);
  }
}
