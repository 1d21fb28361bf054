// Each member is lowered to its own budget, and all of them together until the batch's buffers hold them.
// Needs the bindings `capacity` and `chunkSums`.
#include "member.wgsl"

struct MemberSizes {
  // The first level within the member's own budget.
  level: u32,
  atLevel: array<vec2u, LEVEL_COUNT>,
}

// After those of each level, `chunkSums` holds a bound on the first that is known before any budget is applied.
const BOUND = LEVEL_COUNT;

// A member's output begins with a new chunk, so that no chunk has two owners.
fn chunksFor(size: vec2u) -> vec2u {
  return (vec2u(size.x, afterPoke(size).y) + CHUNK_SIZE - 1) / CHUNK_SIZE;
}

fn addChunks(level: u32, size: vec2u) {
  atomicAdd(&chunkSums[level].triangles, chunksFor(size).x);
  atomicAdd(&chunkSums[level].vertices, chunksFor(size).y);
}

fn chunksAt(level: u32) -> vec2u {
  return vec2u(atomicLoad(&chunkSums[level].triangles), atomicLoad(&chunkSums[level].vertices));
}

fn batchLevel() -> u32 {
  var level = 0u;
  while (level < INPUT_LEVEL && any(chunksAt(level) > capacity)) {
    level++;
  }
  return level;
}
