// Culls a piece of the displaced surface, and works out the factors that it asks for.
// Needs the bindings of passes/split/measure.wgsl, apart from `pieces` and `marks`.
#include "facing.wgsl"
#include "frame.wgsl"
#include "hooks.wgsl"
#include "patch-factors.wgsl"

struct MeasuredPiece {
  request: vec4u,
  // Before they are clamped to the pattern's greatest.
  factors: vec4f,
  lengths: vec3f,
}

fn isOutside(shape: Shape) -> bool {
  let corners = shape.lifted;
  let farthest = max(vec4f(corners[0], 1) * frame.planes, max(vec4f(corners[1], 1) * frame.planes, vec4f(corners[2], 1) * frame.planes));
  let reach = shape.radius * select(1.0, SHADOW_REACH, frame.density == DENSITY_ADAPTIVE && frame.cull == CULL_COARSEN);
  return any(farthest < vec4f(frame.shapePadding - reach)) && any(frame.planes[0] != vec4f(0));
}

fn measurePiece(input: u32, weights: mat3x3f) -> MeasuredPiece {
  let spans = spansOf(weights);

  // Culling looks at the posed piece, and density perhaps at the one at rest.
  var shape: Shape;
  var culled = false;
  for (var firstControl = 0u; firstControl <= frame.densityControls; firstControl += frame.controlCount) {
    shape = shapeOf(input, firstControl, weights);
    culled = culled || (firstControl == 0 && isOutside(shape));
  }

  // Hooks and given factors speak of the whole patch. Each edge of the piece takes that of the edge it lies on, or the inside's.
  let sites = vec3u(siteAt(weights[1] + weights[2]), siteAt(weights[2] + weights[0]), siteAt(weights[0] + weights[1]));
  var own = max(patchFactors(shape, spans), vec4f(1));
  var whole = own.wwww;
  for (var side = 0; side < 3; side++) {
    if (sites[side] != INSIDE) {
      whole[sites[side] - 3] = own[side];
    } else if (frame.density == DENSITY_FIXED) {
      own[side] = own.w;
    }
  }
  if (frame.density == DENSITY_PERPATCH) {
    whole = givenFactors[input];
  }
  let record = patches[input].xyz + frame.densityControls;
  let hooked = hookFactors(controls[record.x], controls[record.y], controls[record.z], whole);
  let inner = select(own, own * (hooked.w / own.w), hooked.w != own.w);
  var factors = vec4f(select(vec3f(hooked[sites.x - 3], hooked[sites.y - 3], hooked[sites.z - 3]), inner.xyz, sites == vec3u(INSIDE)), hooked.w);
  let facing = facingShare(input);
  factors = select(min(factors, vec4f(frame.maxFactor)), vec4f(1), isNan(factors)) * spans * facing;

  let kind = select(kindOf(patches[input].w), KIND_TRIANGLE, frame.splits != 0);
  // A quad takes its inside from the first argument.
  let request = requestOf(min(whole, vec4f(frame.maxFactor)) * facing, factors, vec4f(1), kind, culled, isDiscarded(whole));
  return MeasuredPiece(request, factors, lengthsOf(edgesOf(shape.positions)));
}
