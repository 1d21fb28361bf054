// Picks the first level of the budget that fits, and counts the leaves under each split node, from the bottom up.
// Of two children, the later to arrive goes on to the parent.
#include "levels.wgsl"
#include "nodes.wgsl"

struct Node {
  key: u32,
  rank: u32,
  leaves: atomic<u32>,
}

@group(0) @binding(0) var<storage, read_write> frame: Frame;
@group(0) @binding(1) var<storage> roots: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(3) var<storage, read_write> searchProgress: SearchProgress;

var<private> threshold: u32;

fn keyIn(slot: u32) -> u32 {
  return nodes[slot].key;
}

fn isSplit(key: u32) -> bool {
  return nodes[slotOf(key)].rank > threshold;
}

// Whether any root lies under a key that is not below the roots.
fn hasRoots(key: u32) -> bool {
  return (key << (highestBit(frame.firstRoot) - highestBit(key))) - frame.firstRoot < frame.inputPatchCount;
}

fn climb(first: u32, firstLeaves: u32) {
  var leaves = firstLeaves;
  for (var key = first; key > 1; key >>= 1) {
    let isBelowRoots = key >= 2 * frame.firstRoot;
    var waits: bool;
    if (isBelowRoots) {
      waits = isSplit(key ^ 1);
    } else {
      waits = hasRoots(key ^ 1);
    }
    leaves += u32(isBelowRoots && !waits);
    let earlier = atomicAdd(&nodes[slotOf(key >> 1)].leaves, leaves);
    if (waits && earlier == 0) {
      return;
    }
    leaves += earlier;
  }
  frame.patchCount = leaves;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let lane = invocation.lane;
  let found = levelWithin(lane, atomicLoad(&searchProgress.split[levelOfLane(lane)]));
  let reached = max(atomicLoad(&searchProgress.searchLevel), atomicLoad(&searchProgress.leastLevel));
  let level = max(found.x, reached);
  threshold = RANKS_PER_LEVEL * level;
  if (invocation.workgroup.x == 0 && levelOfLane(lane) == min(reached, RANK_LEVELS - 1)) {
    frame.bisectionLevel = level;
    // What the search did not reach is guessed: half the error takes about twice the triangles.
    let demand = u32(min(f32(frame.inputPatchCount + found.y) * exp2(f32(reached) / 8), f32(1 << 30)));
    frame.wantedPieces = select(frame.inputPatchCount + found.y, max(demand, frame.pieceLimit + 1), reached > 0);
  }

  for (var slot = threadIndex(invocation); slot < frame.nodeSlots; slot += threadCount(invocation)) {
    let isRoot = slot - frame.firstRoot < frame.inputPatchCount;
    let key = select(nodes[slot].key, slot, isRoot);
    let splits = nodes[slot].rank > threshold;
    if ((splits && !isSplit(2 * key) && !isSplit(2 * key + 1)) || (isRoot && !splits)) {
      let leaves = 1 + u32(splits);
      atomicStore(&nodes[slot].leaves, leaves);
      climb(key, leaves);
    }
  }
}
