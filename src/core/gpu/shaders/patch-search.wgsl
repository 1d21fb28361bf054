#include "lookup.wgsl"

// The patch that emits a triangle or a vertex.
fn patchOf(kind: u32, item: u32) -> u32 {
  var range = patchRange(kind, item);
  while (range.x < range.y) {
    let middle = (range.x + range.y + 1) >> 1;
    if (plans[middle].first[kind] <= item) {
      range.x = middle;
    } else {
      range.y = middle - 1;
    }
  }
  return range.x;
}
