// Readies the sums and the tally for a run. Needs `frame`, `groupSums` and `tally`.
#include "sums.wgsl"

fn clearSums(block: u32, lane: u32) {
  if (block % BLOCKS_PER_GROUP == 0 && block < blockCount() && lane < LEVEL_COUNT) {
    let sum = &groupSums[groupSlot(block / BLOCKS_PER_GROUP, lane)];
    atomicStore(&sum.triangles, 0);
    atomicStore(&sum.vertices, 0);
  }
  if (block == 0 && lane < arrayLength(&tally)) {
    tally[lane] = 0;
  }
}
