// A tree of bisected triangles. core/bisection/tree.ts has the picture, and does the same on the CPU.

// `a` is the apex. Points are the weights of a patch's corners 1 and 2, in whole numbers.
struct Triangle {
  a: vec2i,
  b: vec2i,
  c: vec2i,
}

// `firstLeadingBit`, which some compilers spell out in twenty instructions. The mask keeps the float from rounding up.
fn highestBit(value: u32) -> u32 {
  return (bitcast<u32>(f32(value & ~(value >> 1))) >> 23) - 127;
}

fn patchCorner(corner: u32, size: i32) -> vec2i {
  return select(vec2i(0), vec2i(size), vec2u(corner % 3) == vec2u(1, 2));
}

fn rootTriangle(apex: u32, size: i32) -> Triangle {
  return Triangle(patchCorner(apex, size), patchCorner(apex + 1, size), patchCorner(apex + 2, size));
}

fn middleOf(triangle: Triangle) -> vec2i {
  return (triangle.b + triangle.c) >> vec2u(1);
}

fn childOf(t: Triangle, side: u32) -> Triangle {
  return Triangle(middleOf(t), select(t.a, t.c, side != 0), select(t.b, t.a, side != 0));
}

fn parentOf(t: Triangle, side: u32) -> Triangle {
  let isSecond = side != 0;
  return Triangle(select(t.b, t.c, isSecond), select(t.c, 2 * t.a - t.b, isSecond), select(2 * t.a - t.c, t.b, isSecond));
}

// The child that holds a point, and child 0 where both do.
fn sideOf(triangle: Triangle, point: vec2i) -> u32 {
  let median = middleOf(triangle) - triangle.a;
  let offset = point - triangle.a;
  return u32(median.x * offset.y > median.y * offset.x);
}

// Follows the lowest `steps` bits of a key, from the highest of them.
fn descend(start: Triangle, key: u32, steps: u32) -> Triangle {
  var triangle = start;
  for (var step = steps; step > 0; step--) {
    triangle = childOf(triangle, (key >> (step - 1)) & 1);
  }
  return triangle;
}

fn weightsAt(point: vec2i, size: i32) -> vec3f {
  // The size is a power of two, and division need not be exact.
  return vec3f(vec3i(size - point.x - point.y, point)) * bitcast<f32>(0x7f000000 - bitcast<u32>(f32(size)));
}

// The bisections that make a lattice of a leaf. Needs the binding `frame`.
fn latticeDepth() -> u32 {
  return 2 * highestBit(frame.lattice);
}
