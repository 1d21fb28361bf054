// One workgroup for a tile: gives the vertices that fanning has added their other attributes, and counts the new
// triangles into the draw arguments.
#include "pool.wgsl"

@group(0) @binding(1) var<uniform> tile: vec4u;
@group(0) @binding(2) var<uniform> frame: Frame;
@group(0) @binding(3) var<storage, read_write> totals: Totals;
@group(0) @binding(4) var<storage, read_write> groupDraws: array<Draw>;
@group(0) @binding(5) var<storage, read_write> indices: array<array<u32, 3>>;
@group(0) @binding(6) var<storage> vertices: array<Vertex>;
@group(0) @binding(7) var<storage, read_write> extras: array<Extras>;
@group(0) @binding(8) var<storage, read_write> custom: array<f32>;

fn colorOf(own: Extras) -> vec4f {
  return vec4f(unpack2x16unorm(own.color.x), unpack2x16unorm(own.color.y));
}

fn tangentOf(own: Extras) -> vec4f {
  return vec4f(unpack2x16snorm(own.tangent.x), unpack2x16snorm(own.tangent.y));
}

fn interpolate(vertex: u32, record: u32) {
  let ends = vec2u(word(record + ADDITION_ENDS), word(record + ADDITION_ENDS + 1));
  let share = float(record + ADDITION_SHARE);
  if (frame.hasExtras != 0) {
    let a = extras[ends.x];
    let b = extras[ends.y];
    let normal = unpackVertex(vertices[vertex]).normal;
    extras[vertex] = packExtras(mix(colorOf(a), colorOf(b), share), mix(tangentOf(a), tangentOf(b), share), mix(a.uv2, b.uv2, share), normal);
  }
  for (var k = 0u; k < frame.customSize; k++) {
    let at = ends * frame.customSize + k;
    custom[vertex * frame.customSize + k] = mix(custom[at.x], custom[at.y], share);
  }
}

// Order within a material group is free, so each later group makes way by moving its first triangle to its end.
fn moveIntoGroup(triangle: u32, group: u32) {
  let corners = indices[triangle];
  var free = triangle;
  for (var later = frame.groupCount - 1; later > group; later--) {
    let first = groupDraws[later].firstIndex / 3;
    indices[free] = indices[first];
    groupDraws[later].firstIndex += 3;
    free = first;
  }
  indices[free] = corners;
  groupDraws[group].indexCount += 3;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(local_invocation_index) lane: u32) {
  let count = min(word(tile.x + TILE_ADDED), word(tile.x + TILE_ROOM));
  let additions = List(word(tile.x + TILE_ADDITIONS), count, ADDITION_SIZE);
  for (var added = lane; added < count; added += WORKGROUP_SIZE) {
    let record = entryOf(additions, added);
    interpolate(totals.size[VERTEX] + added, record);
    var group = frame.groupCount - 1;
    while (group > 0 && groupDraws[group].firstIndex > 3 * word(record + ADDITION_TRIANGLE)) {
      group--;
    }
    setWord(record + ADDITION_GROUP, group);
  }
  storageBarrier();
  if (lane > 0) {
    return;
  }
  setWord(tile.x + TILE_ADDED, 0);
  totals.indexCount = 3 * (totals.size[TRIANGLE] + count);
  for (var added = 0u; added < count && frame.groupCount > 1; added++) {
    moveIntoGroup(totals.size[TRIANGLE] + added, word(entryOf(additions, added) + ADDITION_GROUP));
  }
}
