// What a piece asks for, as the factors of a whole patch that is all like it.
#include "adaptive.wgsl"

// Under any density but the adaptive one.
fn givenDensityFactors(shape: Shape, spans: vec4f) -> vec4f {
  let corners = inFocus(shape.lifted);
  var factors = requestFactors(corners[0], corners[1], corners[2]);
  if (isInPixels()) {
    factors /= spans;
  } else if (frame.density == DENSITY_DISTANCE) {
    factors.w = distanceShare(distanceToTriangle(corners)) * frame.factor;
  } else if (frame.keepsTracks != 0) {
    factors = select(factors, vec4f(frame.factor), tracksUnder(vec4f(shape.lifted[0], 1), vec4f(shape.lifted[1], 1), vec4f(shape.lifted[2], 1)));
  }
  return factors;
}

fn patchFactors(shape: Shape, spans: vec4f) -> vec4f {
  if (frame.density == DENSITY_ADAPTIVE) {
    return adaptiveFactors(shape) / spans;
  }
  return givenDensityFactors(shape, spans);
}
