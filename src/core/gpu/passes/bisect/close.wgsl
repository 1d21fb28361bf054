// For each node that wants to be split: splits its parent and all that share its base too, and so on, so that no
// T-junction is left. Each takes the highest rank of those that need it, so the mesh is closed at every level.
#include "levels.wgsl"
#include "nodes.wgsl"

struct Node {
  key: atomic<u32>,
  rank: atomic<u32>,
  leaves: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> roots: array<vec4u>;
@group(0) @binding(2) var<storage> wanted: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(4) var<storage, read_write> searchProgress: SearchProgress;

// The pass first runs only to enter each node with its own rank. Most walks then end at their first step.
override ENTERS = false;

const MOST_PENDING = 48u;

fn keyIn(slot: u32) -> u32 {
  return atomicLoad(&nodes[slot].key);
}

// The node's slot, or 0 if there is no room.
fn insert(key: u32) -> u32 {
  if (key < 2 * frame.firstRoot) {
    return key;
  }
  let first = firstSlotOf(key);
  for (var slot = first; slot < first + MOST_PROBES;) {
    let found = atomicCompareExchangeWeak(&nodes[slot].key, 0, key);
    if (found.exchanged || found.old_value == key) {
      return slot;
    }
    slot += u32(found.old_value != 0);
  }
  return 0;
}

// The next of the nodes that share a base. On an open edge, that is the node itself.
fn nextAcross(key: u32) -> u32 {
  let own = triangleOf(key);
  var root = rootOf(key);
  var middle = middleOf(own);
  var towards = middle + (middle - own.a) / 2;
  let site = siteOfPoint(middle);
  if (site != INSIDE) {
    let link = roots[root][site % 3];
    root = (link >> 1) / SITES_PER_PATCH;
    middle = pointAcross(middle, site, link >> 1, (link & 1) != 0);
    towards = middle;
  }
  var next = frame.firstRoot + root;
  var triangle = triangleOfRoot(root);
  for (var depth = 0u; depth < MAX_DEPTH && any(middleOf(triangle) != middle); depth++) {
    let side = sideOf(triangle, towards);
    next = 2 * next + side;
    triangle = childOf(triangle, side);
  }
  return next;
}

fn countRaised(old: u32, rank: u32) {
  atomicAdd(&counted[levelOfRank(rank)], 1);
  if (old > 0) {
    atomicSub(&counted[levelOfRank(old)], 1);
  }
}

// These two are false if they run out of room.
fn enter(key: u32, rank: u32) -> bool {
  let slot = insert(key);
  if (slot != 0) {
    atomicStore(&nodes[slot].rank, rank);
    countRaised(0, rank);
  }
  return slot != 0;
}

// Whoever raises a node goes on from there, so a thread stops at any that has its rank already.
fn raise(first: u32, rank: u32) -> bool {
  var pending: array<u32, MOST_PENDING>;
  var count = 0u;
  var key = first;
  for (var isRaised = true; isRaised || count > 0;) {
    if (isRaised) {
      key = nextAcross(key);
    } else {
      count--;
      key = pending[count];
    }
    let slot = insert(key);
    if (slot == 0 || count == MOST_PENDING) {
      return false;
    }
    let old = atomicMax(&nodes[slot].rank, rank);
    isRaised = old < rank;
    if (isRaised) {
      countRaised(old, rank);
      pending[count] = key >> 1;
      count += u32(key >= 2 * frame.firstRoot);
    }
  }
  return true;
}

fn visit(node: vec2u) -> bool {
  if (ENTERS) {
    return enter(node.y, node.x);
  }
  return raise(node.y, node.x);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let threshold = RANKS_PER_LEVEL * atomicLoad(&searchProgress.searchLevel);
  for (var item = threadIndex(invocation); item < 2 * frame.pieceLimit; item += threadCount(invocation)) {
    let node = wanted[item];
    if (node.x > threshold && !visit(node)) {
      atomicMax(&searchProgress.leastLevel, levelOfRank(node.x) + 1);
    }
  }
  workgroupBarrier();

  let added = atomicLoad(&counted[invocation.lane]);
  if (added != 0) {
    atomicAdd(&searchProgress.split[invocation.lane], added);
  }
}
