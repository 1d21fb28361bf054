// The texel that stands for `cell`, which may lie outside the map. heightfield/wrap.ts does the same on the CPU.
fn wrapCell(cell: vec2f, size: vec2f, wraps: vec2u) -> vec2i {
  let period = select(size, 2 * size, wraps == vec2u(WRAP_MIRROR));
  let within = select(cell - floor((cell + 0.5) / period) * period, min(cell, size - 1), wraps == vec2u(WRAP_CLAMP));
  return vec2i(clamp(min(within, 2 * size - 1 - within), vec2f(0), size - 1));
}
