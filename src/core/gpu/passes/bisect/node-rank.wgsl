// Ranks a node. cpu/bisect/measure.ts does the same on the CPU. Needs the bindings of search.wgsl.
#include "facing.wgsl"
#include "general-displacement.wgsl"
#include "patch-factors.wgsl"
#include "stamp.wgsl"

// Whether leaves have a lattice, so that nodes are measured by their factors and not against the surface.
override BY_FACTORS = false;

struct Measure {
  // All of the node's surface lies within `radius` of this triangle.
  corners: mat3x3f,
  radius: f32,
  // The share of its size or its error that may stay.
  allowed: f32,
}

struct Sampled {
  // Before displacement.
  positions: mat3x3f,
  normals: mat3x3f,
  uvs: mat3x2f,
  displaced: mat3x3f,
  // The farthest that a sample is from the displaced triangle, in object space and in the world.
  reach: f32,
  error: f32,
}

fn displace(corners: Corners, base: Base, normal: vec3f, uv: vec2f) -> vec3f {
  var point = SurfacePoint(base.position, normal, uv);
  if (frame.generalDisplacement != 0) {
    point.position += hookOffset(base.position, normal, uv);
    if (frame.displaces != 0) {
      point.position += linearPart(frame.objectFromDisplacement) * displacementAt(corners, base, uv, normal, 0);
    }
  } else if (frame.displaces != 0) {
    let texel = texelAt(uv);
    point.position += normal * blendCell(gatherCell(floor(texel)), fract(texel));
  }
  pressStamp(&point);
  return point.position;
}

// The corners come first, and then the points between them, row by row.
fn sampleNode(input: u32, firstControl: u32, weights: mat3x3f) -> Sampled {
  var corners = loadCorners(patches[input] + vec4u(vec3u(firstControl), 0));
  let isQuad = isHalf(kindOf(patches[input].w));
  var sampled = Sampled();
  var steps = vec2u(0, 1);
  for (var sample = 0u; sample < (SAMPLE_SEGMENTS + 1) * (SAMPLE_SEGMENTS + 2) / 2; sample++) {
    let within = vec2f(steps) / f32(SAMPLE_SEGMENTS);
    let shares = select(vec3f(1 - within.x - within.y, within), vec3f(vec3u(sample) == vec3u(0, 1, 2)), sample < 3);
    let at = weights * shares;
    if (isQuad || SUBDIVIDES) {
      corners = cornersAt(input, firstControl, at);
    }
    let base = smoothed(corners, at);
    let normal = unitOr(corners.normals * at, corners.normals[0]);
    let point = displace(corners, base, normal, corners.uvs * at);
    if (sample < 3) {
      sampled.positions = mat3x3f(sampled.positions[1], sampled.positions[2], base.position);
      sampled.normals = mat3x3f(sampled.normals[1], sampled.normals[2], normal);
      sampled.uvs = mat3x2f(sampled.uvs[1], sampled.uvs[2], corners.uvs * at);
      sampled.displaced = mat3x3f(sampled.displaced[1], sampled.displaced[2], point);
      continue;
    }
    // Differences within the positions' rounding are no error.
    let gap = point - sampled.displaced * shares;
    let away = gap - clamp(gap, -POSITION_NOISE * abs(point), POSITION_NOISE * abs(point));
    sampled.reach = max(sampled.reach, length(away));
    sampled.error = max(sampled.error, length(linearPart(frame.focusFromObject) * away));
    let endsRow = steps.y + max(steps.x, 1) == SAMPLE_SEGMENTS;
    steps = select(steps + vec2u(0, 1), vec2u(steps.x + 1, 0), endsRow);
  }
  return sampled;
}

fn spacingOf(lengths: vec3f) -> f32 {
  return greatestOf(lengths) / f32(SAMPLE_SEGMENTS);
}

// What the maps can hide between the samples: along the displacement in object units, and in the stamp's own units.
fn hiddenDetail(sampled: Sampled) -> vec2f {
  var hidden = vec2f(0);
  if (frame.displaces != 0) {
    let texels = spacingOf(texelLengths(sampled.positions, sampled.uvs));
    hidden.x = abs(frame.heightScale) * errorOver(errors, mapPoints(sampled.uvs), frame.wraps, texels);
  }
  if (frame.masks != 0) {
    let size = vec2f(textureDimensions(mask));
    let texels = spacingOf(flatLengths(mat2x2f(size.x, 0, 0, size.y) * sampled.uvs));
    hidden.x += frame.displacementPadding * errorOver(maskErrors, sampled.uvs, vec2u(WRAP_CLAMP), texels);
  }
  if (frame.hookReach > 0) {
    hidden.x += min(HOOK_DETAIL * spacingOf(lengthsOf(edgesOf(sampled.positions))), 2 * frame.hookReach);
  }
  if (frame.stamps != 0) {
    let tracked = tracksOver(sampled.displaced);
    let texels = spacingOf(tracked.texels);
    hidden.y = min(2 * tracked.depthAndBend.x, tracked.depthAndBend.y * texels * max(texels / 2, 1));
  }
  return hidden;
}

fn againstSurface(input: u32, weights: mat3x3f) -> Measure {
  // Culling looks at the posed node, and density perhaps at the one at rest.
  var measure = Measure();
  var sampled: Sampled;
  for (var firstControl = 0u; firstControl <= frame.densityControls; firstControl += frame.controlCount) {
    sampled = sampleNode(input, firstControl, weights);
    if (firstControl == 0) {
      measure = Measure(sampled.displaced, 1.1 * sampled.reach, 0);
    }
  }
  let hidden = hiddenDetail(sampled);
  measure.radius += hidden.x * greatestOf(lengthsOf(linearPart(frame.objectFromDisplacement))) + hidden.y * length(frame.stampLift.xyz);

  let stampHeight = length(linearPart(frame.focusFromObject) * frame.stampLift.xyz);
  var error = sampled.error + hidden.x * displacementStretch(sampled.normals) + hidden.y * stampHeight;
  let corners = inFocus(sampled.displaced);
  let nearest = distanceToTriangle(corners);
  let perUnit = segmentsPerUnit(max(nearest - error, nearest / 4));
  if (frame.density == DENSITY_EDGE) {
    // A neighbour may split it all the same, and the edges that this makes must be short enough too.
    let longest = greatestOf(lengthsOf(edgesOf(corners)));
    error = max(longest, max(distance((corners[1] + corners[2]) / 2, corners[0]), longest / 2) + 2 * error);
  } else {
    let size = greatestOf(lengthsOf(linearPart(frame.focusFromObject) * edgesOf(sampled.positions)));
    error = evened(select(error, min(error, FILTERED_ERROR * size), frame.prefilters != 0), size);
  }
  measure.allowed = 1 / max(error * perUnit, 1e-9);
  return measure;
}

fn byFactors(input: u32, weights: mat3x3f, depth: u32) -> Measure {
  var measure = Measure();
  var shape: Shape;
  for (var firstControl = 0u; firstControl <= frame.densityControls; firstControl += frame.controlCount) {
    shape = shapeOf(input, firstControl, weights);
    if (firstControl == 0) {
      measure = Measure(shape.lifted, shape.radius, 0);
    }
  }
  let span = exp2(-f32(depth) / 2);
  var factor = givenDensityFactors(shape, vec4f(1)).w;
  if (frame.density == DENSITY_EDGE) {
    // By its nearest point, a node is never less urgent than its children.
    let corners = inFocus(shape.lifted);
    factor = meanOf(lengthsOf(edgesOf(corners))) * segmentsPerUnit(distanceToTriangle(corners)) / span;
  }
  measure.allowed = f32(frame.lattice) / max(min(factor, frame.maxFactor) * span, 1e-9);
  return measure;
}

// Beyond the view, a node is allowed more the farther out it is, so that its neighbours within change gradually.
fn allowedOutside(measure: Measure) -> f32 {
  let corners = measure.corners;
  let farthest = max(vec4f(corners[0], 1) * frame.planes, max(vec4f(corners[1], 1) * frame.planes, vec4f(corners[2], 1) * frame.planes));
  let outside = frame.shapePadding - measure.radius - min(min(farthest.x, farthest.y), min(farthest.z, farthest.w));
  return select(0, 4 * outside / max(distance(corners[1], corners[2]), 1e-18), any(frame.planes[0] != vec4f(0)));
}

fn rankOfNode(input: u32, triangle: Triangle, depth: u32) -> u32 {
  let weights = mat3x3f(weightsAt(triangle.a, ROOT_SIZE), weightsAt(triangle.b, ROOT_SIZE), weightsAt(triangle.c, ROOT_SIZE));
  var measure: Measure;
  if (BY_FACTORS) {
    measure = byFactors(input, weights, depth);
  } else {
    measure = againstSurface(input, weights);
  }
  let allowed = max(measure.allowed / facingShare(input), allowedOutside(measure)) * TIE_BREAK;
  return select(0, (0x3f800000 + 0x7fff - bitcast<u32>(allowed)) >> 15, allowed < 1);
}
