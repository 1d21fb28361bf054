// One thread for each child of a piece: writes it, and links its sites as its parent's were linked.
#include "pieces.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> parents: array<Parent>;
@group(0) @binding(2) var<storage> blockChildren: array<u32>;
@group(0) @binding(3) var<storage, read_write> pieces: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> owners: array<u32>;
@group(0) @binding(5) var<storage, read_write> sources: array<u32>;
@group(0) @binding(6) var<storage, read_write> marks: array<vec4u>;
@group(0) @binding(7) var<storage> divisions: array<Division>;

struct Division {
  // For each site of each child, the parent's site that it lies on, with the part of an edge in the bits above.
  origins: array<u32, 4 * SITES_PER_PATCH>,
  // The children's site for each point, and for each part of each edge.
  heirs: array<u32, PART_COUNT * 8>,
}

fn firstChildOf(parent: u32) -> u32 {
  return blockChildren[parent / WORKGROUP_SIZE] + parents[parent].firstChild;
}

fn heirOf(site: u32, part: u32, reversed: bool) -> u32 {
  let parent = site / SITES_PER_PATCH;
  let theirs = select(part, PART_START + PART_END - part, reversed && part >= PART_START);
  return SITES_PER_PATCH * firstChildOf(parent) + divisions[parents[parent].division].heirs[8 * theirs + site % SITES_PER_PATCH];
}

fn weightsAt(piece: vec4u, point: u32) -> u32 {
  return select(piece[point % 3], (piece[(point + 1) % 3] + piece[(point + 2) % 3]) >> 1, point >= 3);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation) / 4;
  let child = threadIndex(invocation) % 4;
  if (index >= frame.parentCount || child >= childCount(parents[index].division)) {
    return;
  }
  let division = parents[index].division;
  let first = firstChildOf(index);
  var piece = parents[index].piece;

  for (var k = 0u; k < SITES_PER_PATCH; k++) {
    let site = SITES_PER_PATCH * (first + child) + k;
    let origin = divisions[division].origins[SITES_PER_PATCH * child + k];
    if (origin >= BETWEEN_CHILDREN) {
      let twin = SITES_PER_PATCH * first + origin - BETWEEN_CHILDREN;
      owners[site] = (twin << LINK_FLAGBITS) | select(0, LINK_REVERSED, twin != site);
      sources[site] = 2 * twin + u32(twin != site);
      continue;
    }
    let owner = parents[index].owners[origin & 7];
    let source = parents[index].sources[origin & 7];
    let kept = select(LINK_SMOOTH, (1u << LINK_FLAGBITS) - 1, k >= 3);
    owners[site] = (heirOf(siteOf(owner), origin >> 3, (owner & LINK_REVERSED) != 0) << LINK_FLAGBITS) | (owner & kept);
    sources[site] = 2 * heirOf(source >> 1, origin >> 3, (source & 1) != 0) + select(0, source & 1, k >= 3);
    if (k < 3) {
      piece[k] = weightsAt(parents[index].piece, origin & 7);
    }
  }
  pieces[first + child] = piece;
  marks[first + child] = vec4u(0);
}
