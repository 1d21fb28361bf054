// What the passes of bisection tell each other, and how they choose the budget's level: see core/bisection/ranks.ts.
// Needs the bindings `frame` and `searchProgress`.
#include "scan.wgsl"

alias Histogram = array<atomic<u32>, RANK_LEVELS>;

struct SearchProgress {
  // Every workgroup of the search takes one, which tells it the round.
  tickets: atomic<u32>,
  // The level that the search had to rise to, and the level at which every node found room in the table.
  searchLevel: atomic<u32>,
  leastLevel: atomic<u32>,
  // For each round, the depth at which it starts, and the nodes above that depth that want to be split: those of the last
  // generation, and all of them by their level.
  depths: array<u32, MAX_DEPTH + 2>,
  frontierSizes: array<atomic<u32>, MAX_DEPTH + 2>,
  wanted: array<Histogram, MAX_DEPTH + 2>,
  split: Histogram,
}

var<workgroup> counted: Histogram;
var<workgroup> firstLevel: atomic<u32>;

fn levelOfRank(rank: u32) -> u32 {
  return (rank - 1) / RANKS_PER_LEVEL;
}

// The level whose count a lane gives to `levelWithin`. There are as many as lanes.
fn levelOfLane(lane: u32) -> u32 {
  return RANK_LEVELS - 1 - lane;
}

// The first level at which the leaves fit the buffers, and the nodes at the lane's own level and above.
fn levelWithin(lane: u32, count: u32) -> vec2u {
  let sum = scanLanes(lane, vec2u(count, 0)).x + count;
  if (sum > frame.pieceLimit - frame.inputPatchCount) {
    atomicMax(&firstLevel, levelOfLane(lane) + 1);
  }
  workgroupBarrier();
  return vec2u(atomicLoad(&firstLevel), sum);
}

// These passes have a limited number of threads, and each takes every so many items.
fn threadCount(invocation: Invocation) -> u32 {
  return invocation.workgroups.x * WORKGROUP_SIZE;
}
