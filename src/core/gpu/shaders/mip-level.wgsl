// The mip level for a vertex. cpu/mip-level.ts does the same on the CPU. It follows the density at the point itself,
// and not the pattern or the piece, so that it changes smoothly as the camera moves.
#include "falloff.wgsl"
#include "hooks.wgsl"
#include "domain-point.wgsl"
#include "surface.wgsl"

// The height that a layer lies on.
var<private> liftBelow: f32;

// The factor that the patch would have if all of it were like this point.
fn factorNear(corners: Corners, domain: DomainPoint) -> f32 {
  let own = domain.factor / domain.span;
  let isKnownAtPoints = isInPixels() || frame.density == DENSITY_FIXED || frame.density == DENSITY_DISTANCE || frame.density == DENSITY_LOCAL;
  if (HOOKS_FACTORS || !isKnownAtPoints) {
    return own;
  }
  var point = corners.positions * domain.weights;
  if (frame.inPieces != 0 && frame.generalDisplacement == 0) {
    point += unitOrZero(corners.normals * domain.weights) * (liftBelow + unfilteredOffsetsAt(corners.uvs * domain.weights).x);
  }
  let fromFocus = (frame.focusFromObject * vec4f(point, 1)).xyz;
  var factor = select(frame.factor, frame.insideFactors.x, frame.density == DENSITY_FIXED && domain.site == INSIDE);
  if (frame.density == DENSITY_DISTANCE) {
    factor *= distanceShare(length(fromFocus));
  } else if (frame.density == DENSITY_LOCAL && frame.keepsTracks == 0) {
    factor *= localShares(vec4f(length(fromFocus.xz))).x;
  } else if (isInPixels()) {
    let lengths = lengthsOf(linearPart(frame.focusFromObject) * edgesOf(corners.positions));
    factor = dot(lengths, vec3f(1.0 / 3)) * segmentsPerUnit(length(fromFocus));
    factor /= select(1, FILTERED_SPACING, frame.density == DENSITY_ADAPTIVE && frame.lattice == 1);
  }
  let lowered = ldexp(f32(16 - (budgetLevel() & 7)), -4 - i32(budgetLevel() >> 3));
  return max(min(factor, frame.maxFactor) * select(lowered, 0, budgetLevel() == INPUT_LEVEL && frame.lattice == 0), 1);
}

fn mipLevelAt(corners: Corners, domain: DomainPoint) -> f32 {
  let spacing = dot(texelLengths(corners.positions, corners.uvs), vec3f(1.0 / 3)) / factorNear(corners, domain);
  return log2(max(spacing * FILTER_WIDTH, 1));
}
