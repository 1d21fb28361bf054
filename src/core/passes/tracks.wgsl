// One thread a cell of the stamp: notes whether it has a mark, for a local density that keeps tracks.
#include "frame.wgsl"
#include "stamp.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var stamp: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> tracks: array<u32>;

// Above what an 8-bit mid grey gives.
const LEAST_MARK = 1.0 / 128;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  let cell = vec2u(index % TRACK_CELLS, index / TRACK_CELLS);
  let first = vec2i(cell * textureDimensions(stamp) / TRACK_CELLS) - 1;
  let last = vec2i((cell + 1) * textureDimensions(stamp) / TRACK_CELLS) + 1;
  var deepest = 0.0;
  for (var row = first.y; row <= last.y; row++) {
    for (var column = first.x; column <= last.x; column++) {
      deepest = max(deepest, abs(levelOf(stampTexel(vec2i(column, row)))));
    }
  }
  tracks[index] = u32(deepest > LEAST_MARK);
}
