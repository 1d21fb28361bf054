// The pool: one buffer of words that all tiles of a SharedBorders share. pool-records.ts writes the records in it, and
// declares their fields' offsets here. core/borders/rules.ts says what the passes do, and cpu/borders does the same.
#include "frame.wgsl"
#include "mesh.wgsl"

@group(0) @binding(0) var<storage, read_write> pool: array<atomic<u32>>;

const KEYS_PER_STRETCH = STRETCH_STEPS + 1;
const NONE = 0xffffffffu;

fn word(at: u32) -> u32 {
  return atomicLoad(&pool[at]);
}

fn setWord(at: u32, value: u32) {
  atomicStore(&pool[at], value);
}

fn float(at: u32) -> f32 {
  return bitcast<f32>(word(at));
}

fn vector(at: u32) -> vec3f {
  return vec3f(float(at), float(at + 1), float(at + 2));
}

fn matrixAt(at: u32) -> mat3x3f {
  return mat3x3f(vector(at), vector(at + 3), vector(at + 6));
}

fn setVector(at: u32, value: vec3f) {
  for (var k = 0u; k < 3; k++) {
    setWord(at + k, bitcast<u32>(value[k]));
  }
}

// In a tile's object space. A sample's weight is one over the length of its segment, and 0 where there is none.
struct Point {
  position: vec3f,
  normal: vec3f,
  weight: f32,
}

fn pointAt(at: u32) -> Point {
  return Point(vector(at + POINT_POSITION), vector(at + POINT_NORMAL), float(at + POINT_WEIGHT));
}

fn setPoint(at: u32, point: Point) {
  setVector(at + POINT_POSITION, point.position);
  setVector(at + POINT_NORMAL, point.normal);
  setWord(at + POINT_WEIGHT, bitcast<u32>(point.weight));
}

// Entries that each begin with their key.
struct List {
  start: u32,
  count: u32,
  stride: u32,
}

fn entryOf(list: List, index: u32) -> u32 {
  return list.start + list.stride * index;
}

fn keyOf(list: List, index: u32) -> u32 {
  return select(NONE, word(entryOf(list, index)), index < list.count);
}

// How many keys of a sorted list are below this one.
fn rankIn(list: List, key: u32) -> u32 {
  var range = vec2u(0, list.count);
  while (range.x < range.y) {
    let middle = (range.x + range.y) >> 1;
    range = select(vec2u(range.x, middle), vec2u(middle + 1, range.y), word(entryOf(list, middle)) < key);
  }
  return range.x;
}

fn sideOf(border: u32, index: u32) -> u32 {
  return border + BORDER_SIZE + SIDE_SIZE * index;
}

// The keys of the border's points.
fn keysOf(border: u32) -> List {
  return List(word(border + BORDER_KEYS), word(border + BORDER_COUNT), 1);
}
