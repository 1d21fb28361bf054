// A piece is a triangle that splitting has cut from a patch. Its four words are its corners' barycentric weights, then
// the patch. pattern/divisions.ts shows how one is divided.
#include "frame.wgsl"
#include "mesh.wgsl"

fn unpackWeights(packed: u32) -> vec3f {
  let weights = vec2f(vec2u(packed & 0xffff, packed >> 16)) / f32(WHOLE_WEIGHT);
  return vec3f(1 - weights.x - weights.y, weights);
}

fn weightsOfPiece(piece: vec4u) -> mat3x3f {
  return mat3x3f(unpackWeights(piece.x), unpackWeights(piece.y), unpackWeights(piece.z));
}

fn greatestOf(values: vec3f) -> f32 {
  return max(values.x, max(values.y, values.z));
}

// The share of its patch that each edge of a piece spans, and the greatest of them.
fn spansOf(weights: mat3x3f) -> vec4f {
  let spans = vec3f(
    greatestOf(abs(weights[2] - weights[1])),
    greatestOf(abs(weights[0] - weights[2])),
    greatestOf(abs(weights[1] - weights[0])),
  );
  return vec4f(spans, greatestOf(spans));
}

// The share of its patch that a leaf spans. In a thin patch it may reach right across, and then its length counts.
fn leafSpanOf(weights: mat3x3f) -> f32 {
  let least = 1 / f32(WHOLE_WEIGHT);
  let span = max(spansOf(weights).w, least);
  let area = determinant(mat2x2f((weights[1] - weights[0]).yz, (weights[2] - weights[0]).yz));
  return max(min(span, 2 * area / span), least);
}

// A patch's site at these weights, which are exactly 0 on its border.
fn siteAt(weights: vec3f) -> u32 {
  let zeros = vec3u(weights == vec3f(0));
  let sum = zeros.y + 2 * zeros.z;
  let count = zeros.x + zeros.y + zeros.z;
  return select(select(INSIDE, 3 + sum, count == 1), 3 - sum, count == 2);
}

struct Parent {
  piece: vec4u,
  owners: array<u32, SITES_PER_PATCH>,
  sources: array<u32, SITES_PER_PATCH>,
  division: u32,
  // Among the children of its block.
  firstChild: u32,
}

fn childCount(division: u32) -> u32 {
  return 1 + countOneBits(division & 7);
}
