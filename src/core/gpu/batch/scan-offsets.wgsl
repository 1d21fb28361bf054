// One workgroup for each member: places it behind the earlier members in the output, and its patches within it.
#include "levels.wgsl"
#include "plan.wgsl"
#include "scan.wgsl"

@group(0) @binding(0) var<uniform> capacity: vec2u;
@group(0) @binding(1) var<storage, read_write> chunkSums: array<GroupSum>;
@group(0) @binding(2) var<storage> resolvedFactors: array<vec4u>;
@group(0) @binding(3) var<storage> memberSizes: array<MemberSizes>;
@group(0) @binding(4) var<storage, read_write> plans: array<Plan>;
@group(0) @binding(5) var<storage, read_write> starts: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> chunks: array<Chunk>;
@group(0) @binding(7) var<storage, read_write> reports: array<Report>;

var<workgroup> earlier: GroupSum;
var<workgroup> roundSum: vec2u;

fn addEarlierMembers(member: u32, lane: u32, lowered: u32) {
  var sum = vec2u(0);
  for (var other = lane; other < member; other += WORKGROUP_SIZE) {
    sum += chunksFor(memberSizes[other].atLevel[max(lowered, memberSizes[other].level)]);
  }
  atomicAdd(&earlier.triangles, sum.x);
  atomicAdd(&earlier.vertices, sum.y);
}

// The chunks that begin from `first` to before `end`.
fn writeChunks(kind: u32, first: u32, end: u32, chunk: Chunk) {
  for (var index = (first + CHUNK_SIZE - 1) / CHUNK_SIZE; index * CHUNK_SIZE < end; index++) {
    chunks[2 * index + kind] = chunk;
  }
}

fn report(member: u32, level: u32, first: vec2u) {
  let sizes = &memberSizes[member];
  let size = sizes.atLevel[level];
  reports[member].first = first;
  reports[member].totals = Totals(
    frame.indexStride * size.x, 1, frame.indexStride * first.x, 0, 0,
    level, size, afterPoke(sizes.atLevel[sizes.level]), vec2u(0), afterPoke(sizes.atLevel[0]).x, frame.patchCount, 0, 0,
  );
  let counters = &reports[member].counters;
  atomicStore(&counters.culled, atomicLoad(&blockCounters.culled));
  atomicStore(&counters.leastFactor, atomicLoad(&blockCounters.leastFactor));
  atomicStore(&counters.greatestFactor, atomicLoad(&blockCounters.greatestFactor));
  for (var bin = 0; bin < 7; bin++) {
    atomicStore(&counters.histogram[bin], atomicLoad(&blockCounters.histogram[bin]));
  }
}

// The builtins come one by one, so that the compiler can tell that every lane loops alike.
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let member = workgroup.x;
  frame = frames[member];
  let lowered = batchLevel();
  let level = max(lowered, memberSizes[member].level);
  addEarlierMembers(member, lane, lowered);
  workgroupBarrier();

  let first = CHUNK_SIZE * vec2u(atomicLoad(&earlier.triangles), atomicLoad(&earlier.vertices));
  let end = first + memberSizes[member].atLevel[level];
  var next = first;
  for (var done = 0u; done < frames[member].patchCount; done += WORKGROUP_SIZE) {
    let index = frame.firstPatch + done + lane;
    let exists = done + lane < frame.patchCount;
    var cuts = vec4u(0);
    var size = vec2u(0);
    if (exists) {
      cuts = cutsAt(index, level);
      size = patchSize(cuts, requestedKind(resolvedFactors[index]));
      countPatch(cuts);
    }
    let start = next + scanLanes(lane, size);
    if (lane == WORKGROUP_SIZE - 1) {
      roundSum = start + size;
    }
    workgroupBarrier();

    next = roundSum;
    if (exists) {
      writePlan(index, cuts, start);
      for (var kind = TRIANGLE; kind <= VERTEX; kind++) {
        writeChunks(kind, start[kind], start[kind] + size[kind], Chunk(member, index, end[kind], level, end.y - first.x));
      }
    }
  }

  if (lane == 0) {
    // The vertices that poking adds belong to no patch.
    writeChunks(VERTEX, end.y, first.y + afterPoke(end - first).y, Chunk());
    report(member, level, first);
  }
}
