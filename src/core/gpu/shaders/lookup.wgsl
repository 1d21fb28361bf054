// From a triangle or a vertex of the output to its patch. Needs the bindings `totals`, `chunks` and `plans`.
#include "frame.wgsl"
#include "pattern.wgsl"

// These index sizes and chunks.
const TRIANGLE = 0u;
const VERTEX = 1u;

// `chunks` names the patch in which each chunk begins, which leaves only a few to search.
fn patchOf(kind: u32, item: u32) -> u32 {
  let chunk = item >> totals.chunkShift[kind];
  var low = chunks[2 * chunk + kind];
  var high = chunks[2 * chunk + 2 + kind];
  while (low < high) {
    let middle = (low + high + 1) >> 1;
    if (plans[middle].first[kind] <= item) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}
