// The least factors that keep a piece within the allowed error. cpu/adaptive.ts does the same on the CPU.
// Needs the bindings `errors`, `maskErrors`, `mask` and `stamp`.
#include "density.wgsl"
#include "hooks.wgsl"
#include "shape.wgsl"

// What a hook does between samples is unknown, so it is taken to depart from an edge by at least this share of its length.
const HOOK_ROUGHNESS = ERROR_SLACK / 6;

// The greatest change in a hook's slope between seven points along each edge, times that edge's length.
fn hookBend(shape: Shape) -> f32 {
  var bend = 0.0;
  var offsets = mat3x3f();
  for (var sample = 0u; sample < 21; sample++) {
    var at = vec3f(0);
    at[sample / 7] = f32(sample % 7) / 6;
    at[(sample / 7 + 1) % 3] = 1 - at[sample / 7];
    offsets = mat3x3f(offsets[1], offsets[2], hookOffset(shape.positions * at, unitOrZero(shape.normals * at), shape.uvs * at));
    bend = max(bend, select(0, length(linearPart(frame.focusFromObject) * offsets * vec3f(6, -12, 6)), sample % 7 > 1));
  }
  return bend;
}

// The world length of an offset of 1.
fn displacementStretch(normals: mat3x3f) -> f32 {
  let fromDisplacement = linearPart(frame.objectFromDisplacement);
  let toWorld = linearPart(frame.focusFromObject) * fromDisplacement;
  if (frame.vectors != VECTORS_NONE) {
    return length(lengthsOf(toWorld));
  }
  let directions = transpose(fromDisplacement) * normals;
  return greatestOf(lengthsOf(toWorld * directions) / lengthsOf(directions));
}

// The error that a triangle counts as having. Evenness moves it towards a quarter of its size, and never lowers it.
fn evened(error: f32, size: f32) -> f32 {
  let least = max(error, 1e-20);
  return select(error, least * pow(max(size / (4 * least), 1), frame.evenness), frame.evenness > 0);
}

struct Tracked {
  depthAndBend: vec2f,
  // The lengths of the edges in the stamp's texels.
  texels: vec3f,
}

fn tracksOver(corners: mat3x3f) -> Tracked {
  let points = mat3x4f(vec4f(corners[0], 1), vec4f(corners[1], 1), vec4f(corners[2], 1));
  let cells = mat3x2f(trackCell(points[0]), trackCell(points[1]), trackCell(points[2]));
  let size = vec2f(textureDimensions(stamp));
  return Tracked(
    tracksIn(min(cells[0], min(cells[1], cells[2])), max(cells[0], max(cells[1], cells[2]))),
    flatLengths(transpose(mat2x4f(frame.stampU * size.x, frame.stampV * size.y)) * points),
  );
}

fn adaptiveFactors(shape: Shape) -> vec4f {
  let corners = inFocus(shape.lifted);
  let stretch = displacementStretch(shape.normals);
  let nearest = distanceToTriangle(corners);
  let allowed = ERROR_SLACK / segmentsPerUnit(max(nearest - shape.radius * stretch, nearest / 4));

  // Each source of error, and the length of each edge in its texels.
  var heightErrors = mat4x4f();
  var maskedErrors = mat4x4f();
  var trackErrors = vec2f(0);
  var texels = mat3x3f();
  if (frame.layered != 0) {
    heightErrors = layerBounds * stretch;
    texels[0] = vec3f(WHOLE_SPACING / LONGEST_SEGMENT);
  } else if (frame.displaces != 0) {
    heightErrors = errorsOver(errors, mapPoints(shape.uvs), frame.wraps) * (abs(frame.heightScale) * stretch);
    texels[0] = texelLengths(shape.positions, shape.uvs);
  }
  if (frame.masks != 0) {
    let size = vec2f(textureDimensions(mask));
    maskedErrors = errorsOver(maskErrors, shape.uvs, vec2u(WRAP_CLAMP)) * (frame.displacementPadding * stretch);
    texels[1] = flatLengths(mat2x2f(size.x, 0, 0, size.y) * shape.uvs);
  }
  if (frame.stamps != 0) {
    let tracked = tracksOver(shape.lifted);
    trackErrors = length(linearPart(frame.focusFromObject) * frame.stampLift.xyz) * tracked.depthAndBend;
    texels[2] = tracked.texels;
  }

  let lengths = lengthsOf(edgesOf(corners));
  var hookError = 0.0;
  if (frame.hookReach > 0) {
    hookError = greatestOf(lengths) * HOOK_ROUGHNESS + hookBend(shape);
  }

  // The error falls as the factor rises, so halving finds the factor's logarithm. A prefiltered map has nothing finer
  // than the allowed error, so shorter segments would show no more.
  let longest = LONGEST_SEGMENT * vec3f(greatestOf(texels[0]), greatestOf(texels[1]), greatestOf(texels[2]));
  var exponent = 0.0;
  for (var step = 8.0; step > 1.0 / 2048; step /= 2) {
    let segment = exp2(-exponent - step);
    let spacing = longest * segment;
    let error = shape.curvature * segment * segment / 6 + hookError * segment + errorAt(heightErrors, spacing.x) + errorAt(maskedErrors, spacing.y)
      + min(2 * trackErrors.x, trackErrors.y * spacing.z * max(spacing.z / 2, 1)) + min(shape.step * stretch, greatestOf(lengths) * segment);
    let size = greatestOf(lengths) * segment;
    exponent += select(0, step, evened(select(error, min(error, size), frame.prefilters != 0), size) > allowed);
  }
  // Just above 1, a fractional pattern's segments are longer than their share.
  let factor = exp2(exponent) + min(exp2(exponent) - 1, 0.5);

  let shares = max(lengths / max(greatestOf(lengths), 1e-30), LONGEST_SEGMENT * texels[0] / max(longest.x, 1e-30));
  return max(vec4f(shares, 1) * factor, vec4f(1));
}
