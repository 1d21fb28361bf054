// One thread for each patch: picks the first level of the budget that fits, and turns the patches' sizes into offsets
// in the output, by a prefix sum. A patch's `Plan` holds these and its rounded factors.
#include "sums.wgsl"
#include "plan.wgsl"
#include "scan.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> resolvedFactors: array<vec4u>;
@group(0) @binding(2) var<storage> blockSums: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> groupSums: array<GroupSum>;
@group(0) @binding(4) var<storage, read_write> plans: array<Plan>;
@group(0) @binding(5) var<storage, read_write> starts: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> chunks: array<u32>;
@group(0) @binding(7) var<storage, read_write> totals: Totals;
@group(0) @binding(8) var<storage, read_write> counters: Counters;

// Smaller chunks would have one large patch among small ones write too many of them.
const LEAST_CHUNK_SHIFT = 6u;

var<workgroup> levelSizes: array<vec2u, LEVEL_COUNT>;
var<workgroup> earlier: GroupSum;

// Only level 0 has been summed where it fits, and then no other is looked at.
fn firstLevelWithin(limit: vec2u) -> u32 {
  var level = 0u;
  while (level < INPUT_LEVEL && !fits(levelSizes[level], limit)) {
    level++;
  }
  return level;
}

fn addToEarlier(size: vec2u) {
  atomicAdd(&earlier.triangles, size.x);
  atomicAdd(&earlier.vertices, size.y);
}

// The sum of `size` over all earlier patches.
fn scan(block: u32, lane: u32, level: u32, size: vec2u) -> vec2u {
  let blockInGroup = block % BLOCKS_PER_GROUP;
  if (lane < blockInGroup) {
    addToEarlier(blockSums[blockSlot(block - blockInGroup + lane, level)]);
  } else if (lane == blockInGroup) {
    addToEarlier(sumOfGroups(block / BLOCKS_PER_GROUP, level));
  }
  let sum = scanLanes(lane, size);
  return sum + vec2u(atomicLoad(&earlier.triangles), atomicLoad(&earlier.vertices));
}

// The last patch also closes the list.
fn writeChunks(index: u32, kind: u32, first: u32, count: u32, shift: u32) {
  let almost = (1u << shift) - 1;
  let end = ((first + count + almost) >> shift) + u32(index == frame.patchCount - 1);
  for (var chunk = (first + almost) >> shift; chunk < end; chunk++) {
    chunks[2 * chunk + kind] = index;
  }
}

fn publishCounters(lane: u32) {
  if (lane < 7) {
    atomicAdd(&counters.histogram[lane], atomicLoad(&blockCounters.histogram[lane]));
  } else if (lane == 7) {
    atomicAdd(&counters.culled, atomicLoad(&blockCounters.culled));
    atomicMax(&counters.leastFactor, atomicLoad(&blockCounters.leastFactor));
    atomicMax(&counters.greatestFactor, atomicLoad(&blockCounters.greatestFactor));
  }
}

// The builtins come one by one, so that the compiler can tell that a whole workgroup returns early.
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) workgroups: vec3u, @builtin(local_invocation_index) lane: u32) {
  let block = workgroup.y * workgroups.x + workgroup.x;
  if (block >= blockCount()) {
    return;
  }
  if (lane < LEVEL_COUNT) {
    levelSizes[lane] = totalAt(lane);
  }
  workgroupBarrier();

  let level = firstLevelWithin(frame.capacity);
  let total = levelSizes[level];
  let index = block * WORKGROUP_SIZE + lane;
  var cuts = vec4u(0);
  var size = vec2u(0);
  if (index < frame.patchCount) {
    cuts = cutsAt(index, level);
    size = patchSize(cuts, requestedKind(resolvedFactors[index]));
    countPatch(cuts);
  }
  let first = scan(block, lane, level, size);
  publishCounters(lane);
  if (index >= frame.patchCount) {
    return;
  }

  // A chunk is larger than the mean patch, so there are no more chunks than patches.
  let chunkShift = max(32 - countLeadingZeros(total / frame.patchCount), vec2u(LEAST_CHUNK_SHIFT));
  writePlan(index, cuts, first);
  writeChunks(index, 0, first.x, size.x, chunkShift.x);
  writeChunks(index, 1, first.y, size.y, chunkShift.y);
  if (index == 0) {
    let wanted = afterPoke(levelSizes[firstLevelWithin(frame.budget)]);
    totals = Totals(
      frame.indexStride * total.x, frame.instances, 0, 0, 0,
      level + frame.bisectionLevel, total, wanted, chunkShift, afterPoke(levelSizes[0]).x, frame.patchCount, frame.wantedPieces,
      frame.planId,
    );
  }
}
