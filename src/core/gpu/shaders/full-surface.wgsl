// The surface at a domain point, with one plain map or with every feature.
#include "general-displacement.wgsl"
#include "mip-level.wgsl"
#include "quad.wgsl"
#include "stamp.wgsl"

fn plainSurfaceAt(domain: DomainPoint) -> SurfacePoint {
  return displaced(baseAt(domain.input, 0, domain.weights), patches[domain.input].w & NO_CREASE, domain.weights, domain.site);
}

fn fullSurfaceAt(domain: DomainPoint) -> SurfacePoint {
  let corners = cornersAt(domain.input, 0, domain.weights);
  if (frame.prefilters != 0) {
    mipLevel = mipLevelAt(corners, domain);
  }
  var surface: SurfacePoint;
  if (frame.generalDisplacement != 0 || frame.layered != 0) {
    surface = generalSurfaceAt(corners, domain.weights, domain.site, domain.factor / domain.span);
  } else {
    surface = surfaceAt(corners, domain.weights, domain.site);
  }
  pressStamp(&surface);
  return surface;
}
