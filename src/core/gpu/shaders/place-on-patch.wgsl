// From a vertex of the output to its place on the input, in any domain and through any piece. Needs `patches` and `pieces`.
#include "locate.wgsl"
#include "pieces.wgsl"

struct Place {
  input: u32,
  weights: vec3f,
  site: u32,
  factor: f32,
  // The share of the patch that its piece spans.
  span: f32,
  // For isolines: which, and how far along it.
  line: u32,
  along: f32,
}

// Four numbers from 0 to 1 for each strand, as in cpu/strands.ts.
fn strandRandom(input: u32, line: u32, draw: u32) -> vec4f {
  var bits = vec4u(input * 512 + line * 8 + draw * 4) + vec4u(1, 2, 3, 4);
  for (var turn = 0; turn < 2; turn++) {
    bits = (bits ^ (bits >> vec4u(16))) * 0x45d9f3b;
  }
  return vec4f(bits >> vec4u(8)) / 0x1000000;
}

fn placeOnIsoline(input: u32, plan: Plan, number: u32) -> Place {
  let segments = segmentsOf(plan.cuts);
  let line = number / (segments.x + 1);
  let along = linePoint(lineOf(plan.cuts.x), number % (segments.x + 1));
  let isTriangle = kindOf(patches[input].w) == KIND_TRIANGLE;
  var uv = vec2f(along, f32(line) / f32(segments.w));
  if (frame.strandLength != 0) {
    uv = strandRandom(input, line, 0).xy;
    uv = select(uv, 1 - uv, isTriangle && uv.x + uv.y > 1);
  } else if (isTriangle) {
    uv.x *= 1 - uv.y;
  }
  return Place(input, vec3f(1 - uv.x - uv.y, uv), INSIDE, f32(segments.w), 1, line, along);
}

fn factorOf(cut: u32) -> f32 {
  return f32(cut & FACTOR_MASK) / f32(ONE);
}

fn placeOf(vertex: u32) -> Place {
  let index = patchOf(VERTEX, vertex);
  let plan = plans[index];
  let kind = kindOf(plan.firstInnerTriangle);
  let number = vertex - plan.firstInside;
  if (kind == KIND_ISOLINES) {
    return placeOnIsoline(index, plan, number);
  }
  if (kind == KIND_QUAD && vertex >= plan.firstInside) {
    let row = segmentsOf(plan.cuts).w - 1;
    let uv = vec2f(linePoint(lineOf(plan.cuts.w), 1 + number % row), linePoint(lineOf(plan.cuts.x), 1 + number / row));
    return Place(index, vec3f(1 - uv.x - uv.y, uv), INSIDE, factorOf(plan.cuts.w), 1, 0, 0);
  }
  let point = pointOf(plan, vertex);
  if (frame.splits == 0) {
    return Place(index, weightsOf(point), point.site, factorOf(point.cut), 1, 0, 0);
  }
  let piece = weightsOfPiece(pieces[index]);
  let weights = piece * weightsOf(point);
  return Place(pieces[index].w, weights, select(siteAt(weights), INSIDE, point.site == INSIDE), factorOf(point.cut), spansOf(piece).w, 0, 0);
}
