#include "lookup.wgsl"

// The lanes that walk together: see `walkOf`. Narrow rows keep more small patches in flight, and wide ones store faster.
const VERTEX_LANES = 8u;
const TRIANGLE_LANES = 32u;

// The patch that the thread last found, and where the next one's output begins.
var<private> foundPatch: u32;
var<private> foundEnd: u32;

// The patch that emits a triangle or a vertex. A thread asks for one kind, in rising order.
fn patchOf(kind: u32, item: u32) -> u32 {
  if (item >= foundEnd) {
    var range = patchRange(kind, item);
    while (range.x < range.y) {
      let middle = (range.x + range.y + 1) >> 1;
      if (plans[middle].first[kind] <= item) {
        range.x = middle;
      } else {
        range.y = middle - 1;
      }
    }
    foundPatch = range.x;
    // After the last patch, any value will do.
    foundEnd = plans[range.x + 1].first[kind];
  }
  return foundPatch;
}
