// One thread a patch: culls it, works out the factors it asks for, and marks the owners it touches.
#include "sums.wgsl"
#include "mesh.wgsl"
#include "pattern.wgsl"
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
@group(0) @binding(8) var<storage, read_write> tally: array<u32>;
@group(0) @binding(9) var<uniform> tracks: array<vec4u, TRACK_CELLS * TRACK_CELLS / 4>;
@group(0) @binding(10) var heights: texture_2d<f32>;
@group(0) @binding(11) var heightSampler: sampler;

fn clearSums(block: u32, lane: u32) {
  if (block % BLOCKS_PER_GROUP == 0 && block < blockCount() && lane < LEVEL_COUNT) {
    let sum = &groupSums[groupSlot(block / BLOCKS_PER_GROUP, lane)];
    atomicStore(&sum.triangles, 0);
    atomicStore(&sum.vertices, 0);
  }
  if (block == 0 && lane < arrayLength(&tally)) {
    tally[lane] = 0;
  }
}

fn positionOf(control: u32) -> vec4f {
  return vec4f(controls[control].positionAndU.xyz, 1);
}

fn isOutside(record: vec3u) -> bool {
  let a = positionOf(record.x);
  let b = positionOf(record.y);
  let c = positionOf(record.z);
  let bend = frame.bendShare * max(distance(a, b), max(distance(b, c), distance(c, a)));
  return any(max(a * frame.planes, max(b * frame.planes, c * frame.planes)) < vec4f(-bend));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  clearSums(workgroupIndex(invocation), invocation.lane);
  let index = threadIndex(invocation);
  if (index >= frame.patchCount) {
    return;
  }

  let culled = isOutside(patches[index].xyz);
  let record = patches[index].xyz + frame.densityControls;
  let a = positionOf(record.x);
  let b = positionOf(record.y);
  let c = positionOf(record.z);
  let toFocus = frame.focusFromObject;
  var factors = requestFactors((toFocus * a).xyz, (toFocus * b).xyz, (toFocus * c).xyz);
  if (frame.keepsTracks != 0) {
    factors = select(factors, vec4f(frame.factor), tracksUnder(a, b, c));
  }
  var discarded = false;
  if (frame.density == DENSITY_PERPATCH) {
    factors = givenFactors[index];
    discarded = any((factors.xyz <= vec3f(0)) | isNan(factors).xyz);
  }

  factors = hookFactors(controls[record.x], controls[record.y], controls[record.z], factors);
  var request = toFixedPoint(factors);
  if (culled || discarded) {
    request.w = ONE | CULLED | select(0, DROPPED, discarded || frame.cull == CULL_DROP);
  } else if (frame.marksSites != 0) {
    for (var site = SITES_PER_PATCH * index; site < SITES_PER_PATCH * (index + 1); site++) {
      starts[owners[site]] = TOUCHED;
    }
  }
  requests[index] = request;
}
