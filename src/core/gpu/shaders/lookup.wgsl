// From a triangle or a vertex of the output to its patch. In a batch, batch/lookup.wgsl takes this module's place.
#include "frame.wgsl"
#include "pattern.wgsl"

@group(0) @binding(20) var<uniform> frame: Frame;
@group(0) @binding(21) var<uniform> totals: Totals;
@group(0) @binding(22) var<storage> chunks: array<u32>;
@group(0) @binding(23) var<storage> plans: array<Plan>;

// Whether the output has this triangle or vertex. A thread asks this first.
fn findItem(kind: u32, item: u32) -> bool {
  return item < totals.size[kind];
}

// In place of `findItem`: a thread's first item, and the end of those that it takes in strides of `lanes`. So a row of
// lanes walks through a run of the output, which spares most searches and finds its patch in the cache.
fn walkOf(kind: u32, invocation: Invocation, lanes: u32) -> vec2u {
  let threads = invocation.workgroups.x * invocation.workgroups.y * WORKGROUP_SIZE;
  let run = (totals.size[kind] + threads - 1) / threads * lanes;
  let first = threadIndex(invocation) / lanes * run + threadIndex(invocation) % lanes;
  return vec2u(first, min(first + run, totals.size[kind]));
}

// `chunks` names the patch in which each chunk begins, which leaves only a few to search.
fn patchRange(kind: u32, item: u32) -> vec2u {
  let chunk = item >> totals.chunkShift[kind];
  return vec2u(chunks[2 * chunk + kind], chunks[2 * chunk + 2 + kind]);
}

fn budgetLevel() -> u32 {
  return totals.level;
}

// The vertex that poking adds to a triangle.
fn apexOf(triangle: u32) -> u32 {
  return totals.size[VERTEX] + triangle;
}
