// One thread for each piece: culls it, works out the factors it asks for, and marks the edges whose factor calls for a
// split.
#include "adaptive.wgsl"
#include "frame.wgsl"
#include "hooks.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> patches: array<vec4u>;
@group(0) @binding(2) var<storage> controls: array<Control>;
@group(0) @binding(3) var<storage> creases: array<Crease>;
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

fn isOutside(shape: Shape) -> bool {
  let corners = shape.lifted;
  let farthest = max(vec4f(corners[0], 1) * frame.planes, max(vec4f(corners[1], 1) * frame.planes, vec4f(corners[2], 1) * frame.planes));
  return any(farthest < vec4f(frame.shapePadding - shape.radius)) && any(frame.planes[0] != vec4f(0));
}

// What a piece asks for, as the factors of a whole patch that is all like it.
fn patchFactors(shape: Shape, spans: vec4f) -> vec4f {
  if (frame.density == DENSITY_ADAPTIVE) {
    return adaptiveFactors(shape) / spans;
  }
  let corners = inFocus(shape.lifted);
  var factors = requestFactors(corners[0], corners[1], corners[2]);
  if (frame.density == DENSITY_EDGE) {
    factors /= spans;
  } else if (frame.density == DENSITY_DISTANCE) {
    factors.w = distanceShare(distanceToTriangle(corners)) * frame.factor;
  } else if (frame.keepsTracks != 0) {
    factors = select(factors, vec4f(frame.factor), tracksUnder(vec4f(shape.lifted[0], 1), vec4f(shape.lifted[1], 1), vec4f(shape.lifted[2], 1)));
  }
  return factors;
}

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
  if (index >= frame.patchCount || frame.parentCount == 0) {
    return;
  }
  let input = pieces[index].w;
  let weights = weightsOfPiece(pieces[index]);
  let spans = spansOf(weights);

  // Culling looks at the posed piece, and density perhaps at the one at rest.
  var shape: Shape;
  var culled = false;
  for (var firstControl = 0u; firstControl <= frame.densityControls; firstControl += frame.controlCount) {
    shape = shapeOf(input, firstControl, weights);
    culled = culled || (firstControl == 0 && isOutside(shape));
  }

  // Hooks and given factors speak of the whole patch. Each edge of the piece takes that of the edge it lies on, or the inside's.
  let sites = vec3u(siteAt(weights[1] + weights[2]), siteAt(weights[2] + weights[0]), siteAt(weights[0] + weights[1]));
  var own = max(patchFactors(shape, spans), vec4f(1));
  var whole = own.wwww;
  for (var side = 0; side < 3; side++) {
    if (sites[side] != INSIDE) {
      whole[sites[side] - 3] = own[side];
    } else if (frame.density == DENSITY_FIXED) {
      own[side] = own.w;
    }
  }
  if (frame.density == DENSITY_PERPATCH) {
    whole = givenFactors[input];
  }
  let record = patches[input].xyz + frame.densityControls;
  let hooked = hookFactors(controls[record.x], controls[record.y], controls[record.z], whole);
  let inner = select(own, own * (hooked.w / own.w), hooked.w != own.w);
  var factors = vec4f(select(vec3f(hooked[sites.x - 3], hooked[sites.y - 3], hooked[sites.z - 3]), inner.xyz, sites == vec3u(INSIDE)), hooked.w);
  factors = select(min(factors, vec4f(frame.maxFactor)), vec4f(1), isNan(factors)) * spans;

  let kind = select(kindOf(patches[input].w), KIND_TRIANGLE, frame.splits != 0);
  let request = requestOf(whole, factors, kind, culled, isDiscarded(whole));
  requests[index] = request;

  // Of two marked edges, the longer is split first. The margin keeps rounding out of a tie.
  let lengths = lengthsOf(edgesOf(shape.positions));
  marks[4 * index + 3] = dot(vec3u(lengths.yzx > 1.001 * lengths.zxy), vec3u(1, 2, 4));
  if ((request.w & CULLED) == 0) {
    markEdges(index, factors, lengths);
  }
}
