// Culls a patch, writes the factors that it asks for, and marks the owners of its sites IN_USE.
// Needs the bindings of passes/factors.wgsl.
#include "density.wgsl"
#include "facing.wgsl"
#include "hooks.wgsl"
#include "outside.wgsl"

fn requestPatch(index: u32) {
  let record = patches[index].xyz + frame.densityControls;
  let a = positionOf(record.x);
  let b = positionOf(record.y);
  let c = positionOf(record.z);
  let toFocus = frame.focusFromObject;
  var factors = requestFactors((toFocus * a).xyz, (toFocus * b).xyz, (toFocus * c).xyz);
  if (frame.keepsTracks != 0) {
    factors = select(factors, vec4f(frame.factor), tracksUnder(a, b, c));
  }
  if (frame.density == DENSITY_PERPATCH) {
    factors = givenFactors[index];
  }

  let kind = kindOf(patches[index].w);
  let hooked = hookFactors(controls[record.x], controls[record.y], controls[record.z], factors);
  // Across a crease, an edge's other side may face the camera.
  let isCreased = (patches[index].w & NO_CREASE) != NO_CREASE;
  let shares = select(vec4f(facingShare(index)), vec4f(1), vec4(isCreased && !isHalf(kind), isCreased, isCreased, false));
  let request = requestOf(factors, hooked, shares, kind, isOutside(index, mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1)), isDiscarded(factors));
  requests[index] = request;
  if ((request.w & CULLED) == 0 && frame.marksSites != 0) {
    let sites = sitesOf(index, kind);
    for (var site = sites.x; site < sites.y; site++) {
      starts[siteOf(owners[site])] = IN_USE;
    }
  }
}
