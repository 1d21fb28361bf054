// One thread for each piece: reads each edge's mark from its owner, and counts the children that it will have.
#include "pieces.wgsl"
#include "scan.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> pieces: array<vec4u>;
@group(0) @binding(2) var<storage> owners: array<array<u32, SITES_PER_PATCH>>;
@group(0) @binding(3) var<storage> sources: array<array<u32, SITES_PER_PATCH>>;
@group(0) @binding(4) var<storage> marks: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> parents: array<Parent>;
@group(0) @binding(6) var<storage, read_write> blockChildren: array<u32>;

fn divisionOf(index: u32) -> u32 {
  var marked = 0u;
  for (var side = 0u; side < 3; side++) {
    let owner = siteOf(owners[index][3 + side]);
    marked |= marks[owner / SITES_PER_PATCH][owner % 3] << side;
  }
  return marked | select(0u, 8u, (marks[index].w & ~marked) != 0);
}

// The builtins come one by one, so that the compiler can tell that a whole workgroup returns early.
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) workgroups: vec3u, @builtin(local_invocation_index) lane: u32) {
  let block = workgroup.y * workgroups.x + workgroup.x;
  if (frame.parentCount == 0 || block * WORKGROUP_SIZE >= frame.patchCount) {
    return;
  }
  let index = block * WORKGROUP_SIZE + lane;
  let exists = index < frame.patchCount;
  let division = divisionOf(select(0, index, exists));
  let children = select(0, childCount(division), exists);
  let first = scanLanes(lane, vec2u(children, 0)).x;
  if (exists) {
    parents[index] = Parent(pieces[index], owners[index], sources[index], division, first);
  }
  if (lane == WORKGROUP_SIZE - 1) {
    blockChildren[block] = first + children;
  }
}
