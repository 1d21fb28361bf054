// One thread for each cell of the stamp: notes how deep its marks are and how sharply they bend, for densities that
// follow them.
#include "frame.wgsl"
#include "stamp.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var stamp: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> tracks: array<u32>;

fn levelAt(column: i32, row: i32) -> f32 {
  return levelOf(stampTexel(vec2i(column, row)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  let cell = vec2u(index % TRACK_CELLS, index / TRACK_CELLS);
  let first = vec2i(cell * textureDimensions(stamp) / TRACK_CELLS) - 1;
  let last = vec2i((cell + 1) * textureDimensions(stamp) / TRACK_CELLS) + 1;
  var greatest = vec2f(0);
  for (var row = first.y; row <= last.y; row++) {
    for (var column = first.x; column <= last.x; column++) {
      let level = levelAt(column, row);
      let beside = vec2f(levelAt(column - 1, row) + levelAt(column + 1, row), levelAt(column, row - 1) + levelAt(column, row + 1));
      let bends = abs(beside - 2 * level);
      greatest = max(greatest, vec2f(abs(level), max(bends.x, bends.y) / 4));
    }
  }
  tracks[index] = pack2x16unorm(greatest);
}
