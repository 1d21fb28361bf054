// Triplanar, masked and vector displacement, and world units: cpu/rich-relief.ts, on the GPU.
#include "surface.wgsl"
#include "mask.wgsl"
#include "hooks.wgsl"

fn linearPart(matrix: mat4x4f) -> mat3x3f {
  return mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
}

// Towards corners 1 and 2, across the normal, in relief space.
fn reliefTangents(partials: mat3x3f, normal: vec3f) -> mat2x3f {
  let tangents = linearPart(frame.reliefFromObject) * mat2x3f(partials[1] - partials[0], partials[2] - partials[0]);
  let along = normal * tangents;
  return tangents - mat2x3f(normal * along.x, normal * along.y);
}

fn triplanar(point: vec3f, normal: vec3f) -> f32 {
  let fourth = normal * normal * normal * normal;
  let shares = fourth * fourth;
  let offsets = vec3f(offsetsAt(point.zy).x, offsetsAt(point.xz).x, offsetsAt(point.xy).x);
  return dot(shares, offsets) / dot(shares, vec3f(1));
}

fn tangentFrame(corners: Corners, partials: mat3x3f, normal: vec3f) -> mat3x3f {
  let tangents = reliefTangents(partials, normal);
  let spans = mapFromUv() * mat2x2f(corners.uvs[1] - corners.uvs[0], corners.uvs[2] - corners.uvs[0]);
  let mirror = sign(determinant(spans));
  let alongU = unitOrZero((tangents[0] * spans[1].y - tangents[1] * spans[0].y) * mirror);
  let winding = sign(dot(cross(unitOrZero(tangents[0]), tangents[1]), normal));
  return mat3x3f(alongU, cross(normal, alongU) * mirror * winding, normal);
}

// In relief space.
fn moveAt(corners: Corners, weights: vec3f, site: u32) -> vec3f {
  let base = smoothed(corners, weights);
  let uv = corners.uvs * weights;
  let normal = unitOr(corners.normals * weights, corners.normals[0]);
  let direction = unitOrZero(displacementDirection(corners.crease, site, weights, normal) * linearPart(frame.objectFromRelief));
  let share = maskAt(uv) * saturate(min(base.position.y - frame.flatBelow, frame.baseFade) / frame.baseFade);
  if (frame.triplanar != 0) {
    return direction * share * triplanar(linearPart(frame.reliefFromObject) * base.position, direction);
  }
  let offsets = share * offsetsAt(uv);
  switch (frame.vectors) {
    case VECTORS_TANGENT: { return tangentFrame(corners, base.partials, direction) * offsets; }
    case VECTORS_OBJECT: { return offsets; }
    default: { return direction * offsets.x; }
  }
}

fn hookMoveAt(corners: Corners, weights: vec3f, site: u32) -> vec3f {
  let normal = displacementDirection(corners.crease, site, weights, unitOr(corners.normals * weights, corners.normals[0]));
  return linearPart(frame.reliefFromObject) * hookOffset(smoothed(corners, weights).position, normal, corners.uvs * weights);
}

// Normals come from differences over half a segment of `factor`.
fn richSurfaceAt(corners: Corners, weights: vec3f, site: u32, factor: f32) -> SurfacePoint {
  let base = smoothed(corners, weights);
  let baseNormal = unitOr(corners.normals * weights, corners.normals[0]);
  let normal = unitOrZero(baseNormal * linearPart(frame.objectFromRelief));
  let flat = reliefTangents(base.partials, normal);
  let step = 0.25 / factor;

  let tilts = frame.tiltsNormals != 0 || frame.hookReach > 0;

  // One loop for the point and its four neighbours keeps the shader small.
  var moved = vec3f(0);
  var tangents = flat;
  for (var probe = 0u; probe < select(1u, 5u, tilts); probe++) {
    let towards = select(vec3f(-1, 1, 0), vec3f(-1, 0, 1), probe > 2);
    let by = select(select(-step, step, probe % 2 == 1), 0, probe == 0);
    let probeSite = select(INSIDE, site, probe == 0);
    var offset = hookMoveAt(corners, weights + towards * by, probeSite);
    if (frame.displaces != 0 && (probe == 0 || frame.tiltsNormals != 0)) {
      offset += moveAt(corners, weights + towards * by, probeSite);
    }
    if (probe == 0) {
      moved = offset;
    } else {
      tangents[u32(probe > 2)] += offset * (0.5 / by);
    }
  }

  var point = SurfacePoint(base.position + linearPart(frame.objectFromRelief) * moved, baseNormal, corners.uvs * weights);
  let perUnit = 1 / max(length(flat[0]) + length(flat[1]), 1e-30);
  let area = dot(cross(flat[0] * perUnit, flat[1] * perUnit), normal);
  if (tilts && abs(area) > 1e-5) {
    let tiltedNormal = unitOr(cross(tangents[0] * perUnit, tangents[1] * perUnit) / area, normal);
    point.normal = unitOrZero(tiltedNormal * linearPart(frame.reliefFromObject));
  }
  return point;
}
