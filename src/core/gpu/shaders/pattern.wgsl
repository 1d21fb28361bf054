// Direct3D 11's patterns: pattern/factors.ts and pattern/points.ts, on the GPU.
// Vectors hold the edges opposite corners 0, 1 and 2, then the inside. In half a quad, the diagonal's place holds the
// inside along V; for isolines, it holds the detail. Until they are cut, factors have their kind where the segments go.

const ONE = 0x10000u;

// A cut is one word: the factor in 16.16 fixed point, the number of segments, and two flags.
const FACTOR_MASK = 0x7fffffu;
const SEGMENTS_SHIFT = 23u;
const EMITS_EDGE = 0x40000000u;
const EMITS_CORNER = 0x80000000u;
// The inside's flags.
const DROPPED = 0x40000000u;
const CULLED = 0x80000000u;
const FLAGS = 0xc0000000u;

struct Plan {
  cuts: vec4u,
  // The patch's first triangle and first vertex.
  first: vec2u,
  firstInside: u32,
  // For any other pattern than the triangle's, its kind instead, as in a patch.
  firstInnerTriangle: u32,
}

fn segmentsOf(cuts: vec4u) -> vec4u {
  return (cuts >> vec4u(SEGMENTS_SHIFT)) & vec4u(0x7f);
}

fn roundUp(factors: vec4u) -> vec4u {
  return (factors + (ONE - 1)) >> vec4u(16);
}

fn requestedKind(requested: vec4u) -> u32 {
  return segmentsOf(requested).w;
}

fn isHalf(kind: u32) -> bool {
  return kind == KIND_QUAD || kind == KIND_OTHER_HALF;
}

fn startingFactors(requested: vec4u, partitioning: u32) -> vec4u {
  let factors = requested & vec4u(FACTOR_MASK);
  return select(factors, vec4u(1) << firstLeadingBit(2 * factors - 1), partitioning == PARTITIONING_POW2);
}

// The last level brings even 64 below 1.
fn lowered(factors: vec4u, level: u32) -> vec4u {
  return max((factors * (16 - (level & 7))) >> vec4u(4 + (level >> 3)), vec4u(ONE));
}

// Lowers requested factors to a level and rounds them.
fn cutLines(requested: vec4u, partitioning: u32, level: u32) -> vec4u {
  var factors = lowered(startingFactors(requested, partitioning), level);
  var segments = vec4u(1);
  if (partitioning == PARTITIONING_FRACTIONAL_ODD) {
    factors = min(factors, vec4u(63 * ONE));
    segments = roundUp(factors) | vec4u(1);
  } else if (partitioning == PARTITIONING_FRACTIONAL_EVEN && level != INPUT_LEVEL) {
    factors = max(factors, vec4u(2 * ONE));
    segments = (roundUp(factors) + 1) & vec4u(~1u);
  } else {
    segments = roundUp(factors);
    factors = segments * ONE;
  }
  return factors | (segments << vec4u(SEGMENTS_SHIFT));
}

// `partner` is what the other half of a quad asks for. Flags stay.
fn cutPatch(requested: vec4u, partner: vec4u, partitioning: u32, level: u32) -> vec4u {
  const UNCUT = ONE | (1u << SEGMENTS_SHIFT);
  var cuts = cutLines(requested, partitioning, level);
  let kind = requestedKind(requested);
  // A cut edge needs an inside point to be stitched to.
  let least = select(2 * UNCUT, (ONE + 1) | (3u << SEGMENTS_SHIFT), partitioning == PARTITIONING_FRACTIONAL_ODD);
  if (kind == KIND_TRIANGLE) {
    cuts.w = max(cuts.w, select(0, least, any(cuts != vec4u(UNCUT))));
  } else if (kind == KIND_ISOLINES) {
    cuts.w = roundUp(lowered(requested & vec4u(FACTOR_MASK), level)).w * UNCUT;
  } else if (any(cuts != vec4u(UNCUT)) || any(lowered(startingFactors(partner, partitioning), level) > vec4u(ONE))) {
    cuts = max(cuts, vec4u(least, 0, 0, least));
  }
  return cuts | (requested & vec4u(FLAGS));
}

// Points strictly inside a ring whose sides have this many segments.
fn pointsInside(segments: u32) -> u32 {
  return select((3 * (segments - 1) * (segments - 1) + 3) >> 2, 0, segments == 0);
}

fn cornerPoints(cuts: vec4u) -> vec3u {
  return cuts.xyz >> vec3u(31);
}

fn edgePoints(cuts: vec4u) -> vec3u {
  return select(vec3u(0), segmentsOf(cuts).xyz - 1, (cuts.xyz & vec3u(EMITS_EDGE)) != vec3u(0));
}

// The triangles and vertices that a patch emits. A dropped one may still emit its neighbours' vertices.
fn patchSize(cuts: vec4u, kind: u32) -> vec2u {
  let border = dot(cornerPoints(cuts) + edgePoints(cuts), vec3u(1));
  if ((cuts.w & DROPPED) != 0) {
    return vec2u(0, border);
  }
  let segments = segmentsOf(cuts);
  if (kind == KIND_TRIANGLE) {
    let inside = pointsInside(segments.w);
    return vec2u(2 * inside + dot(segments.xyz, vec3u(1)) - 2, border + inside);
  }
  if (kind == KIND_LATTICE) {
    return vec2u(segments.w * segments.w, border + (segments.w - 1) * (segments.w - 2) / 2);
  }
  if (kind == KIND_ISOLINES) {
    return segments.w * vec2u(segments.x, segments.x + 1);
  }
  if (segments.w == 1) {
    return vec2u(1, border);
  }
  // Each half has the strips along its two edges, and the first has the grid within.
  let grid = vec2u(2 * (segments.w - 2) * (segments.x - 2), (segments.w - 1) * (segments.x - 1));
  return vec2u(dot(segments, vec4u(1)) - 4, border) + select(vec2u(0), grid, kind == KIND_QUAD);
}

// A line from 0 to 1. With a fractional factor, its points slide between those of two whole ones.
struct Line {
  segments: f32,
  // The segment that is growing.
  newest: f32,
  settledStep: f32,
  grownStep: f32,
}

fn lineOf(cut: u32) -> Line {
  let segments = (cut >> SEGMENTS_SHIFT) & 0x7f;
  let odd = segments & 1;
  // Half of (factor + odd), with 17 bits of fraction.
  let half = (cut & FACTOR_MASK) + odd * ONE;
  let fraction = half & 0x1ffff;
  let growth = select(f32(fraction) / 0x20000, 1, fraction == 0);
  let settled = f32((half >> 17) - odd);
  let powerOfTwo = bitcast<f32>(bitcast<u32>(settled) & 0x7f800000);
  return Line(f32(segments), min(2 * (settled - powerOfTwo) + 1, 2 * settled), (1 - growth) / max(f32(segments) - 2, 1), growth / f32(segments));
}

fn linePoint(line: Line, index: u32) -> f32 {
  let nearer = min(f32(index), line.segments - f32(index));
  let position = (nearer - f32(nearer > line.newest)) * line.settledStep + nearer * line.grownStep;
  return select(position, 1 - position, nearer != f32(index));
}

// The barycentric weights of the point `step` segments along a side of a ring. Ring 0 is the border.
fn ringPoint(cut: u32, ring: u32, side: u32, step: u32) -> vec3f {
  let line = lineOf(cut);
  let inset = linePoint(line, ring) * (1.0 / 3);
  let along = linePoint(line, ring + step) - inset;
  let weights = vec3f(2 * inset, 1 - 2 * inset - along, along);
  return select(select(weights, weights.zxy, side == 1), weights.yzx, side == 2);
}
