// A prefix sum over one workgroup.
#include "frame.wgsl"

const SCAN_WIDTH = 16u;

var<workgroup> scanned: array<vec2u, WORKGROUP_SIZE>;
var<workgroup> scannedRows: array<vec2u, SCAN_WIDTH>;

// The sum of `size` over all earlier lanes.
fn scanLanes(lane: u32, size: vec2u) -> vec2u {
  scanned[lane] = size;
  workgroupBarrier();

  let row = lane / SCAN_WIDTH;
  var sum = vec2u(0);
  for (var other = row * SCAN_WIDTH; other < lane; other++) {
    sum += scanned[other];
  }
  if (lane % SCAN_WIDTH == SCAN_WIDTH - 1) {
    scannedRows[row] = sum + size;
  }
  workgroupBarrier();

  for (var other = 0u; other < row; other++) {
    sum += scannedRows[other];
  }
  return sum;
}
