// One thread for each patch: culls it, works out the factors it asks for, and marks the owners of its corners and edges
// IN_USE.
#include "clear.wgsl"
#include "density.wgsl"
#include "hooks.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> patches: array<vec4u>;
@group(0) @binding(2) var<storage> controls: array<Control>;
@group(0) @binding(3) var<storage> owners: array<u32>;
@group(0) @binding(4) var<storage> givenFactors: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> requests: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> starts: array<u32>;
@group(0) @binding(7) var<storage, read_write> groupSums: array<GroupSum>;
@group(0) @binding(8) var<storage, read_write> counters: array<u32>;
@group(0) @binding(9) var<uniform> tracks: array<vec4u, TRACK_CELLS * TRACK_CELLS / 4>;
@group(0) @binding(10) var heights: texture_2d<f32>;
@group(0) @binding(11) var heightSampler: sampler;

fn positionOf(control: u32) -> vec4f {
  return vec4f(controls[control].positionAndU.xyz, 1);
}

fn isOutside(index: u32) -> bool {
  let record = patches[index];
  let a = positionOf(record.x);
  let b = positionOf(record.y);
  let c = positionOf(record.z);
  var longest = max(distance(a, b), max(distance(b, c), distance(c, a)));
  var twist = 0.0;
  if (isHalf(kindOf(record.w))) {
    let far = positionOf(patches[partnerOf(index, kindOf(record.w))].x);
    longest = max(longest, max(distance(far, b), distance(far, c)));
    twist = length(a - b - c + far) / 4;
  }
  return any(max(a * frame.planes, max(b * frame.planes, c * frame.planes)) < vec4f(-frame.bendShare * longest - twist));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  clearSums(workgroupIndex(invocation), invocation.lane);
  let index = threadIndex(invocation);
  if (index >= frame.patchCount) {
    return;
  }

  let record = patches[index].xyz + frame.densityControls;
  let a = positionOf(record.x);
  let b = positionOf(record.y);
  let c = positionOf(record.z);
  let toFocus = frame.focusFromObject;
  var factors = requestFactors((toFocus * a).xyz, (toFocus * b).xyz, (toFocus * c).xyz);
  if (frame.keepsTracks != 0) {
    factors = select(factors, vec4f(frame.factor), tracksUnder(a, b, c));
  }
  if (frame.density == DENSITY_PERPATCH) {
    factors = givenFactors[index];
  }

  let kind = kindOf(patches[index].w);
  let hooked = hookFactors(controls[record.x], controls[record.y], controls[record.z], factors);
  let request = requestOf(factors, hooked, kind, isOutside(index), isDiscarded(factors));
  requests[index] = request;
  if ((request.w & CULLED) == 0 && frame.marksSites != 0) {
    let sites = sitesOf(index, kind);
    for (var site = sites.x; site < sites.y; site++) {
      starts[siteOf(owners[site])] = IN_USE;
    }
  }
}
