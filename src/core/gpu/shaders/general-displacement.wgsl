// Triplanar, masked and vector displacement, and world units. cpu/general-displacement.ts does the same on the CPU.
#include "surface.wgsl"
#include "mask.wgsl"
#include "hooks.wgsl"

// Under layers, the heights that their passes have left for the vertex's probes.
var<private> layeredHeights: array<f32, 5>;

// Towards corners 1 and 2, across the normal, in displacement space.
fn displacementTangents(base: Base, normal: vec3f) -> mat2x3f {
  let tangents = linearPart(frame.displacementFromObject) * base.tangents;
  let along = normal * tangents;
  return tangents - mat2x3f(normal * along.x, normal * along.y);
}

// The map's values at the UV, or under triplanar mapping a blend of three projections.
fn mappedOffsets(uv: vec2f, point: vec3f, normal: vec3f) -> vec3f {
  let fourth = normal * normal * normal * normal;
  var shares = vec3f(1, 0, 0);
  var uvs = mat3x2f(uv, point.xz, point.xy);
  if (frame.triplanar != 0) {
    shares = fourth * fourth / dot(fourth, fourth);
    uvs[0] = point.zy;
  }
  var offsets = vec3f(0);
  for (var axis = 0u; axis <= 2 * frame.triplanar; axis++) {
    offsets += shares[axis] * offsetsAt(uvs[axis]);
  }
  return offsets;
}

// Whether two corners coincide, as at a UV sphere's pole, and smoothing opens the patch into no more than a sliver,
// whose own tangent plane is mostly rounding error.
fn isCollapsed(corners: Corners) -> bool {
  let gaps = edgesOf(corners.positions);
  let meet = vec3(all(gaps[0] == vec3f(0)), all(gaps[1] == vec3f(0)), all(gaps[2] == vec3f(0)));
  return any(meet & (lengthsOf(edgesOf(corners.normals)) * frame.smoothingStrength < vec3f(0.01)));
}

// Tangent, bitangent and normal. A patch with no area has only one direction, so the mesh's winding gives the other.
fn tangentFrame(corners: Corners, base: Base, normal: vec3f) -> mat3x3f {
  var tangents = displacementTangents(base, normal);
  tangents *= 1 / max(length(tangents[0]) + length(tangents[1]), 1e-30);
  var spans = mapFromUv() * mat2x2f(corners.uvs[1] - corners.uvs[0], corners.uvs[2] - corners.uvs[0]);
  spans *= 1 / max(length(spans[0]) + length(spans[1]), 1e-18);
  let mirror = select(0, sign(determinant(spans)), abs(determinant(spans)) > 1e-5);
  let alongU = (tangents[0] * spans[1].y - tangents[1] * spans[0].y) * mirror;
  let alongV = (tangents[1] * spans[0].x - tangents[0] * spans[1].x) * mirror;
  let area = dot(cross(tangents[0], tangents[1]), normal);
  let hasArea = abs(area) > 1e-5 && !isCollapsed(corners);
  let handedness = mirror * select(frame.winding, sign(area), hasArea);
  let u = unitOrZero(select(cross(alongV, normal) * handedness, alongU, hasArea || length(alongU) > 1.001 * length(alongV)));
  return mat3x3f(u, cross(normal, u) * handedness, normal);
}

// The vector that a point is displaced by, in displacement space: see settings/displacement-space.ts.
fn displacementAt(corners: Corners, base: Base, uv: vec2f, outward: vec3f, probe: u32) -> vec3f {
  let direction = unitOrZero(outward * linearPart(frame.objectFromDisplacement));
  let share = maskAt(uv) * saturate(min(base.position.y - frame.flatBelow, frame.baseFade) / frame.baseFade);
  if (frame.layered != 0) {
    return direction * (share * layeredHeights[probe]);
  }
  let offsets = share * mappedOffsets(uv, linearPart(frame.displacementFromObject) * base.position, direction);
  switch (frame.vectors) {
    case VECTORS_TANGENT: { return tangentFrame(corners, base, direction) * offsets; }
    case VECTORS_OBJECT: { return offsets; }
    default: { return direction * offsets.x; }
  }
}

// Normals come from differences over half a segment of `factor`. Probe 0 is the point, and four more lie around it.
fn probeStep(probe: u32, factor: f32) -> f32 {
  return select(select(-0.25, 0.25, probe % 2 == 1), 0, probe == 0) / factor;
}

fn probeWeights(weights: vec3f, probe: u32, factor: f32) -> vec3f {
  return weights + select(vec3f(-1, 1, 0), vec3f(-1, 0, 1), probe > 2) * probeStep(probe, factor);
}

fn probeDirection(corners: Corners, at: vec3f, site: u32, probe: u32) -> vec3f {
  return displacementDirection(corners.crease, select(INSIDE, site, probe == 0), at, unitOr(corners.normals * at, corners.normals[0]));
}

fn generalSurfaceAt(corners: Corners, weights: vec3f, site: u32, factor: f32) -> SurfacePoint {
  let tilts = frame.tiltsNormals != 0 || frame.hookReach > 0;
  resetHooks();

  // Compilers inline every call, so one loop for the point and its four neighbours keeps the shader small.
  var base: Base;
  var moved = vec3f(0);
  var changes = mat2x3f();
  for (var probe = 0u; probe < select(1u, 5u, tilts); probe++) {
    let at = probeWeights(weights, probe, factor);
    let smoothAt = smoothed(corners, at);
    let outward = probeDirection(corners, at, site, probe);
    var offset = linearPart(frame.displacementFromObject) * hookOffset(smoothAt.position, outward, corners.uvs * at);
    if (frame.displaces != 0 && (probe == 0 || frame.tiltsNormals != 0)) {
      offset += displacementAt(corners, smoothAt, corners.uvs * at, outward, probe);
    }
    if (probe == 0) {
      base = smoothAt;
      moved = offset;
    } else {
      changes[u32(probe > 2)] += offset * (0.5 / probeStep(probe, factor));
    }
  }

  let baseNormal = unitOr(corners.normals * weights, corners.normals[0]);
  let normal = unitOrZero(baseNormal * linearPart(frame.objectFromDisplacement));
  let flat = displacementTangents(base, normal);
  let tangents = flat + changes;
  var point = SurfacePoint(base.position + linearPart(frame.objectFromDisplacement) * moved, baseNormal, corners.uvs * weights);
  let perUnit = 1 / max(length(flat[0]) + length(flat[1]), 1e-30);
  let area = dot(cross(flat[0] * perUnit, flat[1] * perUnit), normal);
  if (tilts && abs(area) > 1e-5 && !isCollapsed(corners)) {
    let tiltedNormal = unitOr(cross(tangents[0] * perUnit, tangents[1] * perUnit) / area, normal);
    point.normal = unitOrZero(tiltedNormal * linearPart(frame.displacementFromObject));
  }
  return point;
}
