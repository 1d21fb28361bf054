// Runs in rounds, down the trees: ranks the children of the nodes that want to be split. Where those are more than the
// budget holds, the level rises, and the nodes below it are forgotten. A round takes as long for a few nodes as for
// thousands, so while they are few it ranks several generations at once, in case they are needed.
#include "levels.wgsl"
#include "node-rank.wgsl"
#include "nodes.wgsl"

struct Wanted {
  rank: atomic<u32>,
  key: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> patches: array<vec4u>;
@group(0) @binding(2) var<storage> controls: array<Control>;
@group(0) @binding(3) var<storage> creases: array<Crease>;
@group(0) @binding(4) var<storage> roots: array<vec4u>;
// The ranks and keys that the last round found, and those that this one finds. The two halves take turns.
@group(0) @binding(5) var<storage, read_write> frontier: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> wanted: array<Wanted>;
@group(0) @binding(7) var<storage, read_write> searchProgress: SearchProgress;
@group(0) @binding(9) var<uniform> tracks: array<vec4u, TRACK_CELLS * TRACK_CELLS / 4>;
@group(0) @binding(10) var heights: texture_2d<f32>;
@group(0) @binding(11) var heightSampler: sampler;
@group(0) @binding(12) var mips: texture_2d<f32>;
@group(0) @binding(13) var errors: texture_2d<f32>;
@group(0) @binding(14) var mask: texture_2d<f32>;
@group(0) @binding(15) var maskErrors: texture_2d<f32>;
@group(0) @binding(16) var stamp: texture_2d<f32>;

var<workgroup> ticket: u32;
var<workgroup> laneRanks: array<u32, WORKGROUP_SIZE>;

// There is no table yet.
fn keyIn(slot: u32) -> u32 {
  return 0;
}

// A forgotten node's place is free again, so the list never fills.
fn remember(node: vec2u, threshold: u32) {
  let size = 2 * frame.pieceLimit;
  for (var at = ((node.y * 0x9e3779b1) >> 4) % size; ; at = (at + 1) % size) {
    let held = atomicLoad(&wanted[at].rank);
    if (held <= threshold && atomicCompareExchangeWeak(&wanted[at].rank, held, node.x).exchanged) {
      wanted[at].key = node.y;
      return;
    }
  }
}

fn frontierStart(round: u32) -> u32 {
  return (round & 1) * 2 * frame.pieceLimit;
}

// `generationsOf` in node-table.ts plans the rounds by the same rule.
fn generationsOf(count: u32, depth: u32) -> u32 {
  let spare = highestBit(max(frame.lookAhead / max(count, 1), 2));
  return min(min(spare, highestBit(WORKGROUP_SIZE)), frame.bisectionDepth - depth);
}

fn keep(node: vec2u, isLast: bool, round: u32, threshold: u32) {
  if (node.x <= threshold) {
    return;
  }
  atomicAdd(&counted[levelOfRank(node.x)], 1);
  if (isLast) {
    frontier[frontierStart(round + 1) + atomicAdd(&searchProgress.frontierSizes[round + 1], 1)] = node;
  } else {
    remember(node, threshold);
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let lane = invocation.lane;
  if (lane == 0) {
    ticket = atomicAdd(&searchProgress.tickets, 1);
  }
  workgroupBarrier();
  let round = ticket / invocation.workgroups.x;
  let depth = searchProgress.depths[round];
  let count = select(2 * atomicLoad(&searchProgress.frontierSizes[round]), frame.inputPatchCount, round == 0);
  let above = atomicLoad(&searchProgress.wanted[round][levelOfLane(lane)]);
  let threshold = RANKS_PER_LEVEL * levelWithin(lane, above).x;

  // For several generations, a child has a run of lanes, which are numbered from 1 as the keys of a tree are.
  let generations = generationsOf(count, depth);
  let shift = select(0, generations, generations > 1);
  let place = select(1, lane % (1u << shift), shift > 0);
  let below = highestBit(max(place, 1));
  var node = vec2u(0);
  for (var thread = threadIndex(invocation); thread < count << shift && place > 0; thread += threadCount(invocation)) {
    let item = thread >> shift;
    node = vec2u(RANKS_PER_LEVEL * RANK_LEVELS, frame.firstRoot + item);
    if (round > 0) {
      let parent = frontier[frontierStart(round) + item / 2];
      if (parent.x > threshold && item % 2 == 0 && place == 1) {
        remember(parent, threshold);
      }
      node = vec2u(parent.x, 2 * parent.y + item % 2);
    }
    node.y = ((node.y - 1) << below) + place;
    if (node.x > threshold && generations > 0) {
      let piece = pieceOfRoot(rootOf(node.y));
      let triangle = inPatch(piece, triangleOf(node.y));
      node.x = min(select(0, node.x, maySplit(piece, triangle)), rankOfNode(piece.w, triangle, depth + below));
    }
    if (generations == 1) {
      keep(node, true, round, threshold);
    }
  }
  laneRanks[lane] = node.x;
  workgroupBarrier();

  if (generations > 1) {
    for (var ancestor = place >> 1; ancestor > 0; ancestor >>= 1) {
      node.x = min(node.x, laneRanks[lane - place + ancestor]);
    }
    keep(node, below + 1 == generations, round, threshold);
  }
  workgroupBarrier();

  let added = atomicLoad(&counted[levelOfLane(lane)]) + select(0, above, invocation.workgroup.x == 0);
  if (added > 0) {
    atomicAdd(&searchProgress.wanted[round + 1][levelOfLane(lane)], added);
  }
  if (threadIndex(invocation) == 0) {
    searchProgress.depths[round + 1] = depth + generations;
    atomicStore(&searchProgress.searchLevel, threshold / RANKS_PER_LEVEL);
  }
}
