// From a vertex of the output to its domain point: its input patch, and its barycentric weights there.
// cpu/domain-points.ts does the same on the CPU. Needs the bindings `patches` and `pieces`.
#include "patch-search.wgsl"
#include "mesh.wgsl"
#include "pieces.wgsl"

struct PatternPoint {
  cut: u32,
  ring: u32,
  side: u32,
  step: u32,
  site: u32,
}

fn insidePoint(cuts: vec4u, number: u32) -> PatternPoint {
  let segments = segmentsOf(cuts).w;
  // Inverts pointsInside. Rings differ by two segments, so parity settles the rest.
  let estimate = u32(sqrt(f32(number) * (4.0 / 3) + 0.5)) + 1;
  let ringSegments = estimate - ((estimate ^ segments) & 1);
  let around = number - pointsInside(ringSegments);
  let side = u32(around >= ringSegments) + u32(around >= 2 * ringSegments);
  return PatternPoint(cuts.w, (segments - ringSegments) >> 1, side, around - side * ringSegments, INSIDE);
}

fn borderPoint(cuts: vec4u, number: u32) -> PatternPoint {
  let corners = cornerPoints(cuts);
  let cornerCount = corners.x + corners.y + corners.z;
  var point = PatternPoint(cuts.w, 0, 0, 0, 0);
  if (number < cornerCount) {
    point.site = u32(number >= corners.x) + u32(number >= corners.x + corners.y);
    // Corner k starts side k + 2.
    point.side = min(point.site - 1, 2);
  } else {
    let edges = edgePoints(cuts);
    let along = number - cornerCount;
    let past = vec2u(along) >= vec2u(edges.x, edges.x + edges.y);
    let side = u32(past.x) + u32(past.y);
    let cut = select(select(cuts.x, cuts.y, past.x), cuts.z, past.y);
    point = PatternPoint(cut, 0, side, along + 1 - dot(vec2u(past), edges.xy), 3 + side);
  }
  return point;
}

fn pointOf(plan: Plan, vertex: u32) -> PatternPoint {
  var point: PatternPoint;
  if (vertex >= plan.firstInside) {
    point = insidePoint(plan.cuts, vertex - plan.firstInside);
  } else {
    point = borderPoint(plan.cuts, vertex - plan.first[VERTEX]);
  }
  return point;
}

fn weightsOf(point: PatternPoint) -> vec3f {
  return ringPoint(point.cut, point.ring, point.side, point.step);
}

struct DomainPoint {
  input: u32,
  weights: vec3f,
  site: u32,
  factor: f32,
  // The share of the patch that its piece spans.
  span: f32,
  // For isolines: the line's number, and how far along it the point is, from 0 to 1.
  line: u32,
  along: f32,
}

// Four numbers from 0 to 1 for each hair, as in cpu/hair.ts.
fn hairRandom(input: u32, line: u32, draw: u32) -> vec4f {
  var bits = vec4u((input - frame.firstPatch) * 512 + line * 8 + draw * 4) + vec4u(1, 2, 3, 4);
  for (var turn = 0; turn < 2; turn++) {
    bits = (bits ^ (bits >> vec4u(16))) * 0x45d9f3b;
  }
  return vec4f(bits >> vec4u(8)) / 0x1000000;
}

fn isolinePoint(input: u32, plan: Plan, number: u32) -> DomainPoint {
  let segments = segmentsOf(plan.cuts);
  let line = number / (segments.x + 1);
  let along = linePoint(lineOf(plan.cuts.x), number % (segments.x + 1));
  let isTriangle = kindOf(patches[input].w) == KIND_TRIANGLE;
  var uv = vec2f(along, f32(line) / f32(segments.w));
  if (frame.hairLength != 0) {
    uv = hairRandom(input, line, 0).xy;
    uv = select(uv, 1 - uv, isTriangle && uv.x + uv.y > 1);
  } else if (isTriangle) {
    uv.x *= 1 - uv.y;
  }
  return DomainPoint(input, vec3f(1 - uv.x - uv.y, uv), INSIDE, f32(segments.w), 1, line, along);
}

fn factorOf(cut: u32) -> f32 {
  return f32(cut & FACTOR_MASK) / f32(ONE);
}

// Where a vertex lies in its leaf's lattice: see core/bisection/lattice.ts.
fn latticePointOf(plan: Plan, vertex: u32) -> vec2i {
  let number = i32(vertex - plan.firstInside);
  let row = i32(sqrt(f32(max(2 * number, 0) + 1)) + 0.5);
  let y = number - ((row * (row - 1)) >> 1) + 1;
  var point = vec2i(row + 1 - y, y);
  if (number < 0) {
    let border = borderPoint(plan.cuts, vertex - plan.first[VERTEX]);
    let along = vec2i(i32(frame.lattice - border.step), i32(border.step));
    point = select(select(along, vec2i(0, along.x), border.side == 1), vec2i(along.y, 0), border.side == 2);
  }
  return point;
}

// For a triangle's or a quad's pattern, in a whole patch.
fn patternPointOf(index: u32, vertex: u32) -> DomainPoint {
  let plan = plans[index];
  var domain = DomainPoint(index, vec3f(), INSIDE, factorOf(plan.cuts.w), 1, 0, 0);
  if (kindOf(plan.firstInnerTriangle) == KIND_QUAD && vertex >= plan.firstInside) {
    let number = vertex - plan.firstInside;
    let width = segmentsOf(plan.cuts).w - 1;
    // Whole numbers divide slowly.
    let row = u32((f32(number) + 0.5) / f32(width));
    let uv = vec2f(linePoint(lineOf(plan.cuts.w), 1 + number - row * width), linePoint(lineOf(plan.cuts.x), 1 + row));
    domain.weights = vec3f(1 - uv.x - uv.y, uv);
  } else {
    let point = pointOf(plan, vertex);
    domain = DomainPoint(index, weightsOf(point), point.site, factorOf(point.cut), 1, 0, 0);
  }
  return domain;
}

fn domainPointOf(vertex: u32) -> DomainPoint {
  let index = patchOf(VERTEX, vertex);
  let plan = plans[index];
  if (frame.lattice != 0) {
    let piece = weightsOfPiece(pieces[index]);
    let within = vec2f(latticePointOf(plan, vertex)) / f32(frame.lattice);
    let weights = piece * vec3f(1 - within.x - within.y, within);
    return DomainPoint(pieces[index].w, weights, siteAt(weights), f32(frame.lattice), spansOf(piece).w, 0, 0);
  }
  if (kindOf(plan.firstInnerTriangle) == KIND_ISOLINES) {
    return isolinePoint(index, plan, vertex - plan.firstInside);
  }
  var domain = patternPointOf(index, vertex);
  if (frame.splits != 0) {
    let piece = weightsOfPiece(pieces[index]);
    let weights = piece * domain.weights;
    domain = DomainPoint(pieces[index].w, weights, select(siteAt(weights), INSIDE, domain.site == INSIDE), domain.factor, spansOf(piece).w, 0, 0);
  }
  return domain;
}

// The controls that a vertex's attributes are interpolated from. The fourth counts only on a quad.
struct ControlBlend {
  controls: vec4u,
  weights: vec4f,
}

fn controlBlendOf(vertex: u32) -> ControlBlend {
  let domain = domainPointOf(vertex);
  let record = patches[domain.input];
  var blend = ControlBlend(record.xyzx, vec4f(domain.weights, 0));
  if (isHalf(kindOf(record.w))) {
    blend.controls.w = patches[partnerOf(domain.input, kindOf(record.w))].x;
    blend.weights += blend.weights.y * blend.weights.z * vec4f(1, -1, -1, 1);
  }
  return blend;
}
