// Finds which edges of an output triangle lie on a joined edge of the input. cpu/borders/outline.ts does the same.
#include "pool.wgsl"
#include "patch-search.wgsl"
#include "pieces.wgsl"

@group(0) @binding(1) var<uniform> tile: vec4u;
@group(0) @binding(2) var<storage> pieces: array<vec4u>;
@group(0) @binding(3) var<storage> sources: array<u32>;
@group(0) @binding(4) var<storage> starts: array<u32>;
@group(0) @binding(5) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(6) var<storage, read_write> indices: array<u32>;

struct Triangle {
  corners: vec3u,
  piece: u32,
  weights: mat3x3f,
  // Its input patch's record, or 0 if that touches no border.
  record: u32,
}

fn triangleOf(number: u32) -> Triangle {
  var triangle = Triangle(vec3u(0), patchOf(TRIANGLE, number), mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1), 0);
  var input = triangle.piece;
  if (frame.splits != 0) {
    input = pieces[triangle.piece].w;
    triangle.weights = weightsOfPiece(pieces[triangle.piece]);
    if (all(min(triangle.weights[0], min(triangle.weights[1], triangle.weights[2])) > vec3f(0))) {
      return triangle;
    }
  }
  let records = List(word(tile.x + TILE_PATCHES), word(tile.x + TILE_PATCHCOUNT), PATCH_SIZE);
  let rank = rankIn(records, input);
  if (keyOf(records, rank) == input) {
    triangle.record = entryOf(records, rank);
    triangle.corners = vec3u(indices[3 * number], indices[3 * number + 1], indices[3 * number + 2]);
  }
  return triangle;
}

fn cornerVertex(piece: u32, corner: u32) -> u32 {
  return starts[sources[SITES_PER_PATCH * piece + corner % 3] >> 1];
}

// How many segments along a side of a piece a vertex lies.
fn stepOf(piece: u32, side: u32, segments: u32, vertex: u32) -> u32 {
  if (vertex == cornerVertex(piece, side + 1)) {
    return 0;
  }
  if (vertex == cornerVertex(piece, side + 2)) {
    return segments;
  }
  // An open edge is its own source.
  let inside = vertex - starts[SITES_PER_PATCH * piece + 3 + side];
  return select(NONE, inside + 1, inside < segments - 1);
}

// An edge of a triangle: where its two vertices lie on the input's edge, and that edge's spans.
struct Segment {
  places: vec2u,
  spans: List,
}

fn segmentOf(triangle: Triangle, ends: vec2u) -> Segment {
  var weights = triangle.weights;
  for (var side = 0u; side < 3; side++) {
    let start = weights[(side + 1) % 3];
    let end = weights[(side + 2) % 3];
    let site = siteAt(start + end);
    if (site < 3 || site == INSIDE) {
      continue;
    }
    let edge = site - 3;
    let spans = List(word(triangle.record + PATCH_SPANS + edge), word(triangle.record + PATCH_SPANCOUNTS + edge), SPAN_SIZE);
    let line = lineOf(plans[triangle.piece].cuts[side]);
    let segments = u32(line.segments);
    let step = stepOf(triangle.piece, side, segments, ends.x);
    if (spans.count == 0 || step == NONE || stepOf(triangle.piece, side, segments, ends.y) != step + 1) {
      continue;
    }
    let range = vec2f(start[(edge + 2) % 3], end[(edge + 2) % 3]) * f32(EDGE_STEPS);
    var places: vec2u;
    for (var k = 0u; k < 2; k++) {
      let along = select(linePoint(line, step + k), f32(k), step + k == k * segments);
      places[k] = u32(range.x) + u32(round(along * (range.y - range.x)));
    }
    return Segment(places, spans);
  }
  return Segment();
}

fn rangeOf(span: u32) -> vec2u {
  return vec2u(word(span + SPAN_FROM), word(span + SPAN_TO));
}

// Whether a segment's first vertex lies before a span, and its second beyond it.
fn overhangs(segment: Segment, range: vec2u) -> vec2<bool> {
  return vec2u(segment.places.x, range.y) + END_SLACK < vec2u(range.x, segment.places.y);
}

fn misses(segment: Segment, range: vec2u) -> bool {
  return any(vec2u(segment.places.y, range.y) + END_SLACK < vec2u(range.x, segment.places.x));
}

// A place outside the span gives the key of its nearer end.
fn keyAt(span: u32, place: u32) -> u32 {
  let range = rangeOf(span);
  var step = select(STRETCH_STEPS, 0, place <= range.x + END_SLACK);
  if (place > range.x + END_SLACK && place + END_SLACK < range.y) {
    step = clamp(u32(round(f32(place - range.x) * float(span + SPAN_SCALE))), 1, STRETCH_STEPS - 1);
  }
  return KEYS_PER_STRETCH * word(span + SPAN_STRETCH) + select(step, STRETCH_STEPS - step, word(span + SPAN_ISREVERSED) != 0);
}

// How far along a segment a place of its edge lies.
fn shareAt(segment: Segment, place: f32) -> f32 {
  return (place - f32(segment.places.x)) / max(f32(segment.places.y - segment.places.x), 1);
}
