// For each triangle: looks it up in the tables of pattern/tables.ts.
#include "bisection.wgsl"
#include "patch-search.wgsl"
#include "mesh.wgsl"

struct PatternTables {
  // For each ring and edge, a bit for each step of the strip between them, set if it is along the edge.
  outerStrips: array<vec4u, MAX_FACTOR * MAX_FACTOR>,
  innerTriangles: array<u32>,
}

override HAS_QUADS_OR_ISOLINES = false;
override HAS_LATTICE = false;

@group(0) @binding(0) var<storage> sources: array<u32>;
@group(0) @binding(1) var<storage> starts: array<u32>;
@group(0) @binding(2) var<storage> tables: PatternTables;
@group(0) @binding(3) var<storage, read_write> indices: array<u32>;

fn cornerVertex(firstSite: u32, corner: u32) -> u32 {
  return starts[sources[firstSite + corner] >> 1];
}

// The vertex `step` segments along an edge, its corners included.
fn edgeVertex(firstSite: u32, side: u32, segments: u32, step: u32) -> u32 {
  let isCorner = step == 0 || step == segments;
  let corner = side + select(2u, 1u, step == 0);
  let source = sources[firstSite + select(3 + side, min(corner, corner - 3), isCorner)];
  return starts[source >> 1] + select(select(step, segments - step, (source & 1) != 0) - 1, 0, isCorner);
}

// The triangle `step` steps along a strip: where it starts on the edge and on the ring, and 1 if it stands on the edge.
fn walkStrip(edge: u32, ring: u32, step: u32) -> vec3u {
  let strip = tables.outerStrips[ring * MAX_FACTOR + edge - 1];
  let word = vec4u(step >> 5);
  let words = vec4u(0, 1, 2, 3);
  let current = dot(select(vec4u(0), strip, words == word), vec4u(1));
  let bit = 1u << (step & 31);
  let edgeStep = countOneBits(current & (bit - 1)) + dot(countOneBits(select(vec4u(0), strip, words < word)), vec4u(1));
  return vec3u(edgeStep, step - edgeStep, u32((current & bit) != 0));
}

// `onRing` is the ring's vertex at the walk's place, and its next.
fn stripTriangle(firstSite: u32, side: u32, edge: u32, walk: vec3u, onRing: vec2u) -> vec3u {
  // Without a branch, the GPU waits for both at once.
  let second = select(onRing.y, edgeVertex(firstSite, side, edge, walk.x + walk.z), walk.z != 0);
  return vec3u(edgeVertex(firstSite, side, edge, walk.x), second, onRing.x);
}

fn outerTriangle(firstSite: u32, plan: Plan, number: u32) -> vec3u {
  let segments = segmentsOf(plan.cuts);
  let ring = segments.w - 2;
  let strips = segments.xy + ring;
  let past = vec2u(number) >= vec2u(strips.x, strips.x + strips.y);
  let side = u32(past.x) + u32(past.y);
  let step = number - dot(vec2u(past), strips);
  let edge = select(select(segments.x, segments.y, past.x), segments.z, past.y);

  let walk = walkStrip(edge, ring, step);
  let around = side * ring + walk.y + vec2u(0, 1);
  let onRing = plan.firstInside + pointsInside(ring) + select(around, vec2u(0), around >= vec2u(3 * ring));
  return stripTriangle(firstSite, side, edge, walk, onRing);
}

fn innerTriangle(plan: Plan, number: u32) -> vec3u {
  let packed = tables.innerTriangles[plan.firstInnerTriangle + number];
  return plan.firstInside + (packed & 0xfff) + vec3u(OFFSET_BIAS, (packed >> 12) & 0x3ff, packed >> 22) - OFFSET_BIAS;
}

// pattern/quads.ts has the picture.
fn quadTriangle(index: u32, plan: Plan, number: u32) -> vec3u {
  let segments = segmentsOf(plan.cuts);
  let cells = segments.wx - 2;
  let row = cells.x + 1;
  let strips = segments.zy + cells;
  if (number >= strips.x + strips.y) {
    let inner = number - strips.x - strips.y;
    // Whole numbers divide slowly.
    let cellRow = u32((f32(inner >> 1) + 0.5) / f32(cells.x));
    let cell = vec2u((inner >> 1) - cellRow * cells.x, cellRow);
    let fromMiddle = vec2i(2 * cell + 1) - vec2i(cells);
    let rises = fromMiddle.y != 0 && fromMiddle.x * fromMiddle.y >= 0;
    let lower = vec3u(0, 1, row + u32(rises));
    let upper = vec3u(row + 1, row, u32(!rises));
    return plan.firstInside + cell.y * row + cell.x + select(lower, upper, (inner & 1) != 0);
  }

  let alongU = number < strips.x;
  let edge = select(segments.y, segments.z, alongU);
  let walk = walkStrip(edge, select(cells.y, cells.x, alongU), select(number - strips.x, number, alongU));
  let steps = walk.y + vec2u(0, 1);
  var onRing = select((cells.y - steps) * row, steps, alongU);
  if (kindOf(plan.firstInnerTriangle) == KIND_QUAD) {
    onRing += plan.firstInside;
  } else {
    // The grid ends where this half begins, and this half sees it upside down.
    onRing = plan.first[VERTEX] - 1 - onRing;
  }
  return stripTriangle(SITES_PER_PATCH * index, select(1u, 2u, alongU), edge, walk, onRing);
}

// core/bisection/lattice.ts has the order.
fn latticeVertex(firstSite: u32, plan: Plan, point: vec2u) -> u32 {
  let size = frame.lattice;
  let row = point.x + point.y;
  let onEdge = select(select(vec2u(2, point.x), vec2u(1, size - point.y), point.x == 0), vec2u(0, point.y), row == size);
  let inside = plan.firstInside + (row - 1) * (row - 2) / 2 + point.y - 1;
  return select(edgeVertex(firstSite, onEdge.x, size, onEdge.y), inside, row < size && all(point > vec2u(0)));
}

fn latticeTriangle(firstSite: u32, plan: Plan, t: Triangle) -> vec3u {
  return vec3u(latticeVertex(firstSite, plan, vec2u(t.a)), latticeVertex(firstSite, plan, vec2u(t.b)), latticeVertex(firstSite, plan, vec2u(t.c)));
}

fn triangleAt(index: u32, plan: Plan, number: u32) -> vec3u {
  let firstSite = SITES_PER_PATCH * index;
  let segments = segmentsOf(plan.cuts);
  let outerCount = segments.x + segments.y + segments.z + 3 * (segments.w - 2);
  var corners: vec3u;
  if (segments.w == 1) {
    corners = vec3u(cornerVertex(firstSite, 0), cornerVertex(firstSite, 1), cornerVertex(firstSite, 2));
  } else if (HAS_QUADS_OR_ISOLINES && isHalf(kindOf(plan.firstInnerTriangle))) {
    corners = quadTriangle(index, plan, number);
  } else if (number < outerCount) {
    corners = outerTriangle(firstSite, plan, number);
  } else {
    corners = innerTriangle(plan, number - outerCount);
  }
  return corners;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  // Every leaf has as many triangles, so in strides of a whole workgroup a thread takes the same one of each.
  let lanes = select(TRIANGLE_LANES, WORKGROUP_SIZE, HAS_LATTICE);
  let walk = walkOf(TRIANGLE, invocation, lanes);
  let inLattice = descend(rootTriangle(0, i32(frame.lattice)), walk.x, select(0, latticeDepth(), HAS_LATTICE));
  var index: u32;
  var plan: Plan;
  for (var triangle = walk.x; triangle < walk.y; triangle += lanes) {
    if (triangle >= foundEnd) {
      index = patchOf(TRIANGLE, triangle);
      plan = plans[index];
    }
    let number = triangle - plan.first[TRIANGLE];
    let first = frame.indexStride * triangle;
    if (HAS_QUADS_OR_ISOLINES && frame.isolines != 0) {
      let start = plan.firstInside + number + number / segmentsOf(plan.cuts).x;
      indices[first] = start;
      indices[first + 1] = start + 1;
      continue;
    }
    var corners: vec3u;
    if (HAS_LATTICE) {
      corners = latticeTriangle(SITES_PER_PATCH * index, plan, inLattice);
    } else {
      corners = triangleAt(index, plan, number);
    }
    indices[first] = corners.x;
    indices[first + 1] = corners.y;
    indices[first + 2] = corners.z;
  }
}
