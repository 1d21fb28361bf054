// Zeroes the sums and the counters at the start of a run. Needs the bindings `frame`, `groupSums` and `counters`.
#include "sums.wgsl"

fn clearSums(block: u32, lane: u32) {
  if (block % BLOCKS_PER_GROUP == 0 && block < blockCount() && lane < LEVEL_COUNT) {
    let sum = &groupSums[groupSlot(block / BLOCKS_PER_GROUP, lane)];
    atomicStore(&sum.triangles, 0);
    atomicStore(&sum.vertices, 0);
  }
  if (block == 0 && lane < arrayLength(&counters)) {
    counters[lane] = 0;
  }
}
