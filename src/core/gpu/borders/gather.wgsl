// One thread for each triangle of a tile: lists its vertices that lie on a border, in any order.
#include "segments.wgsl"

// `normal`, with the slope of `inner` in all directions but that of the border.
fn withSlopeAcross(normal: vec3f, inner: vec3f, along: vec3f) -> vec3f {
  let across = unitOrZero(cross(normal, along));
  return unitOr(normal + across * dot(inner, across) / max(dot(inner, normal), 0.5), normal);
}

fn addSample(span: u32, key: u32, point: Point, isListed: bool) {
  let side = word(span + SPAN_SIDE);
  let step = key % KEYS_PER_STRETCH;
  if (step == 0 || step == STRETCH_STEPS) {
    let end = 2 * word(span + SPAN_STRETCH) + u32(step > 0);
    setPoint(word(side + SIDE_ENDS) + END_SIZE * end + END_POINT, point);
  } else if (isListed) {
    let index = atomicAdd(&pool[side + SIDE_COUNT], 1);
    if (index < word(side + SIDE_CAPACITY)) {
      let sample = word(side + SIDE_SAMPLES) + SAMPLE_SIZE * index;
      setWord(sample, key);
      setPoint(sample + SAMPLE_POINT, point);
    }
  }
}

fn gather(segment: Segment, corners: vec3u) {
  let a = unpackVertex(vertices[corners.x]);
  let b = unpackVertex(vertices[corners.y]);
  let inner = unpackVertex(vertices[corners.z]).normal;
  let weight = 1 / max(length(matrixAt(tile.x + TILE_LINEAR) * (b.position - a.position)), 1e-18);
  for (var index = 0u; index < segment.spans.count; index++) {
    let span = entryOf(segment.spans, index);
    let range = rangeOf(span);
    // A segment that only touches the span leaves its end to the one that lies along it.
    if (segment.places.y <= range.x + END_SLACK || segment.places.x + END_SLACK >= range.y) {
      continue;
    }
    for (var k = 0u; k < 2; k++) {
      var point = Point(select(a.position, b.position, k == 1), select(a.normal, b.normal, k == 1), weight);
      if (overhangs(segment, range)[k]) {
        let share = shareAt(segment, f32(range[k]));
        point = Point(mix(a.position, b.position, share), mix(a.normal, b.normal, share), weight);
      }
      if (word(span + SPAN_ISONRIM) != 0) {
        point.normal = withSlopeAcross(point.normal, inner, b.position - a.position);
      }
      // The second vertex is the next segment's first, unless that one is dropped.
      addSample(span, keyAt(span, segment.places[k]), point, k == 0 || frame.cull == CULL_DROP);
    }
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  if (!findItem(TRIANGLE, threadIndex(invocation))) {
    return;
  }
  let triangle = triangleOf(threadIndex(invocation));
  var corners = triangle.corners;
  for (var edge = 0; edge < 3 && triangle.record != 0; edge++) {
    let segment = segmentOf(triangle, corners.xy);
    if (segment.spans.count > 0) {
      gather(segment, corners);
    }
    corners = corners.yzx;
  }
}
