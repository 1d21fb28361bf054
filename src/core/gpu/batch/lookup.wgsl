// Takes the place of shaders/lookup.wgsl: from a triangle or a vertex of the output to its member and patch.
#include "member.wgsl"
#include "pattern.wgsl"

@group(0) @binding(21) var<uniform> totals: Totals;
@group(0) @binding(22) var<storage> chunks: array<Chunk>;
@group(0) @binding(23) var<storage> plans: array<Plan>;

var<private> chunk: Chunk;

fn findItem(kind: u32, item: u32) -> bool {
  if (item >= totals.size[kind]) {
    return false;
  }
  chunk = chunks[2 * (item / CHUNK_SIZE) + kind];
  frame = frames[chunk.member];
  return item < chunk.end;
}

// A run could reach into another member, so each thread has one item.
fn walkOf(kind: u32, invocation: Invocation, lanes: u32) -> vec2u {
  let item = threadIndex(invocation);
  return vec2u(item, item + u32(findItem(kind, item)));
}

fn patchRange(kind: u32, item: u32) -> vec2u {
  let next = item / CHUNK_SIZE + 1;
  let isLast = next * CHUNK_SIZE >= chunk.end;
  return vec2u(chunk.firstPatch, select(chunks[2 * next + kind].firstPatch, frame.firstPatch + frame.patchCount - 1, isLast));
}

fn budgetLevel() -> u32 {
  return chunk.level;
}

fn apexOf(triangle: u32) -> u32 {
  return chunk.apexOffset + triangle;
}
