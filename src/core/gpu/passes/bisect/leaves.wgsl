// One thread for each leaf, or for each of its sites: finds it by its number, writes it as a piece, and links its sites.
// cpu/bisect/leaves.ts does the same on the CPU.
#include "nodes.wgsl"

struct Node {
  key: u32,
  rank: u32,
  leaves: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> roots: array<vec4u>;
@group(0) @binding(2) var<storage> nodes: array<Node>;
@group(0) @binding(3) var<storage> inputOwners: array<u32>;
@group(0) @binding(4) var<storage> inputSources: array<u32>;
@group(0) @binding(5) var<storage, read_write> pieces: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> owners: array<u32>;
@group(0) @binding(7) var<storage, read_write> sources: array<u32>;
@group(0) @binding(8) var<storage, read_write> lineages: array<vec4u>;

fn keyIn(slot: u32) -> u32 {
  return nodes[slot].key;
}

// How far a node's rank is above the budget's level, and the leaves under it.
fn lookUp(key: u32) -> vec2u {
  let node = nodes[slotOf(key)];
  let threshold = RANKS_PER_LEVEL * frame.bisectionLevel;
  return select(vec2u(0, 1), vec2u(node.rank - threshold, node.leaves), node.rank > threshold);
}

fn pointOfSite(t: Triangle, site: u32) -> vec2i {
  let corners = array(t.a, t.b, t.c);
  return select((corners[(site + 1) % 3] + corners[(site + 2) % 3]) / 2, corners[site % 3], site < 3);
}

// Of the leaves' sites at one point of a root, the first stands for all.
fn firstSiteAt(root: u32, point: vec2i) -> u32 {
  var key = frame.firstRoot + root;
  var leaf = 0u;
  for (var above = key; above > 1; above >>= 1) {
    leaf += (above & 1) * nodes[above - 1].leaves;
  }
  var triangle = triangleOfRoot(root);
  for (var leaves = nodes[key].leaves; leaves > 1;) {
    let side = sideOf(triangle, point);
    let first = lookUp(2 * key).y;
    leaf += side * first;
    leaves = select(first, leaves - first, side != 0);
    key = 2 * key + side;
    triangle = childOf(triangle, side);
  }
  var site = 0u;
  while (site < SITES_PER_PATCH - 1 && any(pointOfSite(triangle, site) != point)) {
    site++;
  }
  return SITES_PER_PATCH * leaf + site;
}

fn linkSite(site: u32, root: u32, point: vec2i) {
  let own = siteOfPoint(point);
  let isEdge = site % SITES_PER_PATCH >= 3;
  if (own == INSIDE) {
    let first = firstSiteAt(root, point);
    let isTurned = u32(isEdge && first != site);
    sources[site] = 2 * first + isTurned;
    owners[site] = (first << LINK_FLAGBITS) | isTurned;
    return;
  }

  let inputSite = SITES_PER_PATCH * root + own;
  var owner = inputOwners[inputSite];
  var source = inputSources[inputSite];
  let isCollapsed = (owner & LINK_COLLAPSED) != 0;
  if (isCollapsed) {
    source = 2 * inputSite;
    owner = select(siteOf(inputOwners[SITES_PER_PATCH * root + (own + 1) % 3]), inputSite, isEdge) << LINK_FLAGBITS;
  }
  let first = firstSiteAt((source >> 1) / SITES_PER_PATCH, pointAcross(point, own, source >> 1, (source & 1) != 0));
  var owning = first;
  if (siteOf(owner) != source >> 1) {
    owning = firstSiteAt(siteOf(owner) / SITES_PER_PATCH, pointAcross(point, own, siteOf(owner), (owner & LINK_REVERSED) != 0));
  }
  sources[site] = 2 * first + select(0, source & 1, isEdge);
  let flags = select(owner & LINK_SMOOTH, owner & (LINK_SMOOTH | LINK_REVERSED), isEdge);
  owners[site] = (owning << LINK_FLAGBITS) | flags | select(0, LINK_COLLAPSED, isCollapsed && isEdge);
}

fn packWeights(point: vec2i) -> u32 {
  return u32(point.x / 2) | (u32(point.y / 2) << 16);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation) / frame.siteLanes;
  let firstSite = threadIndex(invocation) % frame.siteLanes;
  if (index >= frame.patchCount) {
    return;
  }
  var key = 1u;
  var before = index;
  while (key < frame.firstRoot) {
    let side = u32(before >= nodes[2 * key].leaves);
    before -= side * nodes[2 * key].leaves;
    key = 2 * key + side;
  }

  let root = key - frame.firstRoot;
  var triangle = triangleOfRoot(root);
  // A byte for each ancestor, from the parent up: see morph-vertices.wgsl.
  var lags = vec3u(0);
  for (var node = lookUp(key); node.x > 0;) {
    lags = (lags << vec3u(8)) | vec3u(frame.morphRanks - min(node.x, frame.morphRanks), lags.xy >> vec2u(24));
    node = lookUp(2 * key);
    let side = u32(before >= node.y);
    before -= side * node.y;
    key = 2 * key + side;
    triangle = childOf(triangle, side);
    if (side != 0) {
      node = lookUp(key);
    }
  }
  if (firstSite == 0) {
    let piece = pieceOfRoot(root);
    let placed = inPatch(piece, triangle);
    pieces[index] = vec4u(packWeights(placed.a), packWeights(placed.b), packWeights(placed.c), piece.w);
    lineages[index] = vec4u(lags, key);
  }

  for (var k = firstSite; k < SITES_PER_PATCH; k += frame.siteLanes) {
    let site = SITES_PER_PATCH * index + k;
    if (k < 3 || frame.lattice > 1) {
      linkSite(site, root, pointOfSite(triangle, k));
    } else {
      sources[site] = 2 * site;
      owners[site] = site << LINK_FLAGBITS;
    }
  }
}
