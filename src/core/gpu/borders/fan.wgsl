// One thread for each triangle of a tile: moves its vertices on a border to the border's points, and cuts it into a
// fan through those between them. New triangles and vertices go behind the tile's own, one of each for a point.
#include "segments.wgsl"

// For each edge of the triangle: the triangle that it is in by now, and the corner opposite it there.
var<private> holders: vec3u;
var<private> apexes: vec3u;

fn setTriangle(number: u32, corners: vec3u) {
  for (var k = 0u; k < 3; k++) {
    indices[3 * number + k] = corners[k];
  }
}

fn nearestRank(keys: List, key: u32) -> u32 {
  let rank = rankIn(keys, key);
  return select(rank, rank - 1, keyOf(keys, rank) != key && key - keyOf(keys, rank - 1) <= keyOf(keys, rank) - key);
}

fn pointOfRank(span: u32, rank: u32) -> Point {
  return pointAt(word(word(span + SPAN_SIDE) + SIDE_POINTS) + POINT_SIZE * rank);
}

fn moveVertex(vertex: u32, position: vec3f) {
  vertices[vertex].positionAndDetail = vec4u(bitcast<vec3u>(position), vertices[vertex].positionAndDetail.w);
}

fn placeVertex(vertex: u32, point: Point) {
  moveVertex(vertex, point.position);
  let packed = packVertex(SurfacePoint(point.position, point.normal, vec2f(0)), vec2f(0));
  vertices[vertex].normalAndUv = vec4u(packed.normalAndUv.xy, vertices[vertex].normalAndUv.zw);
}

// Adds a point to an edge, behind the vertex `previous`. Returns the point's vertex.
fn insert(number: u32, edge: u32, ends: vec2u, previous: u32, share: f32, point: Point) -> u32 {
  let added = atomicAdd(&pool[tile.x + TILE_ADDED], 1);
  if (added >= word(tile.x + TILE_ROOM)) {
    return previous;
  }
  let triangle = totals.size[TRIANGLE] + added;
  let vertex = totals.size[VERTEX] + added;
  let uv = mix(unpackVertex(vertices[ends.x]).uv, unpackVertex(vertices[ends.y]).uv, share);
  let detail = unpack2x16unorm(vertices[ends.x].positionAndDetail.w);
  vertices[vertex] = packVertex(SurfacePoint(point.position, point.normal, uv), detail);
  let record = word(tile.x + TILE_ADDITIONS) + ADDITION_SIZE * added;
  setWord(record + ADDITION_ENDS, ends.x);
  setWord(record + ADDITION_ENDS + 1, ends.y);
  setWord(record + ADDITION_SHARE, bitcast<u32>(share));
  setWord(record + ADDITION_TRIANGLE, number);

  setTriangle(holders[edge], vec3u(previous, vertex, apexes[edge]));
  setTriangle(triangle, vec3u(vertex, ends.y, apexes[edge]));
  if (edge == 0 && previous == ends.x) {
    apexes[2] = vertex;
  }
  if (edge < 2 && holders[edge + 1] == holders[edge]) {
    holders[edge + 1] = triangle;
    apexes[edge + 1] = vertex;
  }
  holders[edge] = triangle;
  return vertex;
}

fn fan(number: u32, edge: u32, ends: vec2u, segment: Segment) {
  var previous = ends.x;
  for (var index = 0u; index < segment.spans.count; index++) {
    let span = entryOf(segment.spans, index);
    let range = rangeOf(span);
    if (misses(segment, range)) {
      continue;
    }
    let keys = keysOf(word(span + SPAN_BORDER));
    let isReversed = word(span + SPAN_ISREVERSED) != 0;
    let overhang = overhangs(segment, range);
    var ranks: vec2u;
    for (var k = 0u; k < 2; k++) {
      ranks[k] = nearestRank(keys, keyAt(span, segment.places[k]));
      if (!overhang[k]) {
        placeVertex(ends[k], pointOfRank(span, ranks[k]));
      }
    }
    // The span before has added the node that they share.
    let addsFirst = overhang.x && (index == 0 || word(span - SPAN_SIZE + SPAN_TO) != range.x);
    let steps = select(ranks.y - ranks.x, ranks.x - ranks.y, isReversed);
    for (var step = u32(!addsFirst); step < steps + u32(overhang.y); step++) {
      let rank = select(ranks.x + step, ranks.x - step, isReversed);
      let along = f32(keyOf(keys, rank) % KEYS_PER_STRETCH) / f32(STRETCH_STEPS);
      let place = mix(f32(range.x), f32(range.y), select(along, 1 - along, isReversed));
      previous = insert(number, edge, ends, previous, shareAt(segment, place), pointOfRank(span, rank));
    }
  }
}

// Across a seam or a crease, a corner has vertices that are on no open edge.
fn followNodes(triangle: Triangle) {
  var weights = triangle.weights;
  for (var corner = 0u; corner < 3; corner++) {
    let site = siteAt(weights[corner]);
    let vertex = cornerVertex(triangle.piece, corner);
    if (site >= 3 || all(triangle.corners != vec3u(vertex)) || word(triangle.record + PATCH_NODES + site) == 0) {
      continue;
    }
    let link = word(triangle.record + PATCH_NODES + site);
    let span = link >> 1;
    let point = pointOfRank(span, rankIn(keysOf(word(span + SPAN_BORDER)), keyAt(span, rangeOf(span)[link & 1])));
    if (point.weight > 0) {
      moveVertex(vertex, point.position);
    }
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let number = threadIndex(invocation);
  if (!findItem(TRIANGLE, number)) {
    return;
  }
  let triangle = triangleOf(number);
  if (triangle.record == 0) {
    return;
  }
  followNodes(triangle);
  var corners = triangle.corners;
  holders = vec3u(number);
  apexes = corners.zxy;
  for (var edge = 0u; edge < 3; edge++) {
    fan(number, edge, corners.xy, segmentOf(triangle, corners.xy));
    corners = corners.yzx;
  }
}
