// One workgroup for each border: sorts its sides' samples, chooses its points, and writes each for every side.
#include "pool.wgsl"

@group(0) @binding(1) var<storage> jobs: array<u32>;

var<workgroup> agreed: u32;

// The same value, which the compiler now knows to be the same for all lanes.
fn uniformOf(lane: u32, value: u32) -> u32 {
  if (lane == 0) {
    agreed = value;
  }
  return workgroupUniformLoad(&agreed);
}

// A bitonic sort (Batcher 1968) in which every comparison ascends, so that it takes any count.
fn sort(lane: u32, list: List) {
  let count = uniformOf(lane, list.count);
  for (var half = 1u; half < count; half *= 2) {
    for (var gap = half; gap > 0; gap /= 2) {
      for (var index = lane; index < count; index += WORKGROUP_SIZE) {
        let other = index ^ select(gap, 2 * half - 1, gap == half);
        if (other > index && keyOf(list, other) < keyOf(list, index)) {
          for (var k = 0u; k < list.stride; k++) {
            setWord(entryOf(list, index) + k, atomicExchange(&pool[entryOf(list, other) + k], word(entryOf(list, index) + k)));
          }
        }
      }
      storageBarrier();
    }
  }
}

fn samplesOf(side: u32) -> List {
  return List(word(side + SIDE_SAMPLES), min(word(side + SIDE_COUNT), word(side + SIDE_CAPACITY)), SAMPLE_SIZE);
}

// Whether a side's samples at these ranks survive thinning to the room that the other sides have.
fn survives(border: u32, index: u32, ranks: vec2u) -> bool {
  let sides = word(border + BORDER_SIDECOUNT);
  var room = NONE;
  for (var other = 0u; other < sides; other++) {
    room = min(room, select(word(sideOf(border, other) + SIDE_ROOM) / (sides - 1), NONE, other == index));
  }
  let stride = max((samplesOf(sideOf(border, index)).count + room - 1) / max(room, 1), 1);
  return room > 0 && (ranks.x + stride - 1) / stride * stride < ranks.y;
}

// Whether a sample's key is a point, and this sample the first that has it. A key that all sides have costs nothing.
fn addsPoint(border: u32, index: u32, rank: u32, key: u32) -> bool {
  var isCommon = true;
  var isKept = false;
  for (var other = 0u; other < word(border + BORDER_SIDECOUNT); other++) {
    let samples = samplesOf(sideOf(border, other));
    let ranks = vec2u(rankIn(samples, key), rankIn(samples, key + 1));
    if ((other < index && ranks.y > ranks.x) || (other == index && ranks.x != rank)) {
      return false;
    }
    isCommon = isCommon && ranks.y > ranks.x;
    isKept = isKept || survives(border, other, ranks);
  }
  return isCommon || isKept;
}

fn endOf(side: u32, end: u32) -> u32 {
  return word(side + SIDE_ENDS) + END_SIZE * end;
}

// A side's outline at a key inside a stretch. Its weight is one over the length of the segment there.
fn outlineAt(side: u32, key: u32) -> Point {
  let samples = samplesOf(side);
  let stretch = key / KEYS_PER_STRETCH;
  let first = KEYS_PER_STRETCH * stretch;
  let ranks = vec2u(rankIn(samples, key) - 1, rankIn(samples, key + 1));
  var keys = vec2u(keyOf(samples, ranks.x), keyOf(samples, ranks.y));
  var around: array<Point, 2>;
  for (var k = 0u; k < 2; k++) {
    var at = entryOf(samples, ranks[k]) + SAMPLE_POINT;
    if (keys[k] == NONE || keys[k] / KEYS_PER_STRETCH != stretch) {
      keys[k] = first + k * STRETCH_STEPS;
      at = endOf(side, 2 * stretch + k) + END_POINT;
    }
    around[k] = pointAt(at);
  }
  if (ranks.x + 1 < ranks.y) {
    let own = pointAt(entryOf(samples, ranks.x + 1) + SAMPLE_POINT);
    return Point(own.position, own.normal, 2 / f32(keys.y - keys.x));
  }
  if (around[0].weight == 0 || around[1].weight == 0) {
    return Point();
  }
  let share = f32(key - keys.x) / f32(keys.y - keys.x);
  return Point(mix(around[0].position, around[1].position, share), mix(around[0].normal, around[1].normal, share), 1 / f32(keys.y - keys.x));
}

// From the origin of one tile to that of another. Each is kept as two floats, so that far worlds stay exact.
fn offsetBetween(origin: u32, tile: u32) -> vec3f {
  return (vector(tile + TILE_ORIGIN) - vector(origin + TILE_ORIGIN)) + (vector(tile + TILE_ORIGINREST) - vector(origin + TILE_ORIGINREST));
}

fn normalToWorld(tile: u32, normal: vec3f) -> vec3f {
  return unitOrZero(matrixAt(tile + TILE_INVERSEROWS) * normal);
}

// What one tile says of a point. `end` is a record of its own, for the way that it faces.
struct Vote {
  end: u32,
  point: Point,
}

// At a node, every end there has a vote. Elsewhere, every side has.
fn voteOf(border: u32, node: List, key: u32, index: u32) -> Vote {
  if (node.count > 0) {
    let end = word(entryOf(node, index));
    return Vote(end, pointAt(end + END_POINT));
  }
  let side = sideOf(border, index);
  return Vote(endOf(side, 2 * (key / KEYS_PER_STRETCH)), outlineAt(side, key));
}

fn nodeAt(border: u32, end: u32) -> List {
  let record = word(border + BORDER_NODES) + 2 * end;
  return List(word(record), word(record + 1), 1);
}

fn blend(border: u32, rank: u32) {
  let keys = keysOf(border);
  let sides = word(border + BORDER_SIDECOUNT);
  var key = keyOf(keys, rank);
  let step = key % KEYS_PER_STRETCH;
  let ownEnd = 2 * (key / KEYS_PER_STRETCH) + u32(step == STRETCH_STEPS);
  var node = List();
  var weight = 1.0;
  if (step == 0 || step == STRETCH_STEPS) {
    node = nodeAt(border, ownEnd);
    weight = 0;
    for (var index = 0u; index < node.count; index++) {
      weight = max(weight, sign(voteOf(border, node, key, index).point.weight));
    }
    // No tile draws this node, but a thinned vertex may move to it. It stands in for the point beside it.
    if (weight == 0) {
      key = keyOf(keys, select(rank - 1, rank + 1, step == 0));
      node = List();
      if (key % KEYS_PER_STRETCH % STRETCH_STEPS == 0) {
        node = nodeAt(border, ownEnd ^ 1);
      }
    }
  }
  let voters = select(sides, node.count, node.count > 0);
  var finest = 0.0;
  for (var index = 0u; index < voters; index++) {
    finest = max(finest, voteOf(border, node, key, index).point.weight);
  }
  let origin = word(voteOf(border, node, key, 0).end + END_TILE);

  for (var side = 0u; side < sides; side++) {
    let own = endOf(sideOf(border, side), ownEnd);
    let tile = word(own + END_TILE);
    let facing = normalToWorld(tile, vector(own + END_FACING));
    var sum = Point();
    var quantum = 0.0;
    for (var index = 0u; index < voters; index++) {
      let vote = voteOf(border, node, key, index);
      let other = word(vote.end + END_TILE);
      quantum = max(quantum, float(other + TILE_QUANTUM));
      if (vote.point.weight == 0) {
        continue;
      }
      // Sides count the same until one is twice as fine as another. Then the finer soon has the say.
      let share = min(2 * vote.point.weight / finest, 1);
      sum.position += share * share * (matrixAt(other + TILE_LINEAR) * vote.point.position + offsetBetween(origin, other));
      sum.weight += share * share;
      if (dot(normalToWorld(other, vector(vote.end + END_FACING)), facing) > CREASE_COSINE) {
        sum.normal += share * share * normalToWorld(other, vote.point.normal);
      }
    }
    // On a grid that floats hold, tiles that are only moved by whole steps of it get exactly the same world point.
    let position = round(sum.position / max(sum.weight, 1e-30) / quantum) * quantum - offsetBetween(origin, tile);
    let normal = unitOr(unitOrZero(sum.normal), facing);
    setPoint(
      word(sideOf(border, side) + SIDE_POINTS) + POINT_SIZE * rank,
      Point(position * matrixAt(tile + TILE_INVERSEROWS), unitOrZero(normal * matrixAt(tile + TILE_LINEAR)), weight),
    );
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) workgroups: vec3u, @builtin(local_invocation_index) lane: u32) {
  let job = workgroup.y * workgroups.x + workgroup.x;
  if (job >= jobs[0]) {
    return;
  }
  let border = jobs[1 + job];
  let sides = uniformOf(lane, word(border + BORDER_SIDECOUNT));
  let ends = word(sideOf(border, 0) + SIDE_ENDCOUNT);
  let keys = word(border + BORDER_KEYS);
  for (var end = lane; end < ends; end += WORKGROUP_SIZE) {
    setWord(keys + end, KEYS_PER_STRETCH * (end >> 1) + STRETCH_STEPS * (end & 1));
  }
  setWord(border + BORDER_COUNT, ends);

  // The last turn sorts the points' keys, with the same barriers.
  for (var turn = 0u; turn <= sides; turn++) {
    storageBarrier();
    for (var index = 0u; index < sides && turn == sides; index++) {
      let side = sideOf(border, index);
      let samples = samplesOf(side);
      if (lane == 0 && word(side + SIDE_COUNT) > word(side + SIDE_CROWDED)) {
        let entry = 1 + 2 * (atomicAdd(&pool[0], 1) % CROWDED_LIMIT);
        setWord(entry, side);
        setWord(entry + 1, word(side + SIDE_COUNT));
      }
      for (var rank = lane; rank < samples.count; rank += WORKGROUP_SIZE) {
        if (addsPoint(border, index, rank, keyOf(samples, rank))) {
          setWord(keys + atomicAdd(&pool[border + BORDER_COUNT], 1), keyOf(samples, rank));
        }
      }
    }
    storageBarrier();
    var list = keysOf(border);
    if (turn < sides) {
      list = samplesOf(sideOf(border, turn));
    }
    sort(lane, list);
  }
  for (var rank = lane; rank < word(border + BORDER_COUNT); rank += WORKGROUP_SIZE) {
    blend(border, rank);
  }
}
