// A patch's smoothed, displaced surface. cpu/surface.ts does the same on the CPU. Needs the bindings `controls` and
// `creases`.
#include "mesh.wgsl"
#include "mips.wgsl"

struct Corners {
  positions: mat3x3f,
  normals: mat3x3f,
  uvs: mat3x2f,
  crease: u32,
  // Smoothing is part of the positions already.
  isBent: bool,
}

// A point, and how it moves as each of its three weights grows.
struct Differential {
  position: vec3f,
  partials: mat3x3f,
}

fn loadCorners(record: vec4u) -> Corners {
  let a = controls[record.x];
  let b = controls[record.y];
  let c = controls[record.z];
  return Corners(
    mat3x3f(a.positionAndU.xyz, b.positionAndU.xyz, c.positionAndU.xyz),
    mat3x3f(a.normalAndV.xyz, b.normalAndV.xyz, c.normalAndV.xyz),
    mat3x2f(a.positionAndU.w, a.normalAndV.w, b.positionAndU.w, b.normalAndV.w, c.positionAndU.w, c.normalAndV.w),
    record.w & NO_CREASE,
    false,
  );
}

// For the first corner, the edge that is opposite it, and so on.
fn edgesOf(points: mat3x3f) -> mat3x3f {
  return mat3x3f(points[2] - points[1], points[0] - points[2], points[1] - points[0]);
}

fn lengthsOf(vectors: mat3x3f) -> vec3f {
  return vec3f(length(vectors[0]), length(vectors[1]), length(vectors[2]));
}

fn linearPart(matrix: mat4x4f) -> mat3x3f {
  return mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
}

// The lengths of a triangle's edges in the height map's texels.
fn texelLengths(positions: mat3x3f, uvs: mat3x2f) -> vec3f {
  let texelsFromUv = mat2x2f(mapFromUv()[0] * frame.mapSize, mapFromUv()[1] * frame.mapSize);
  if (frame.triplanar != 0) {
    return lengthsOf(linearPart(frame.displacementFromObject) * edgesOf(positions)) * max(length(texelsFromUv[0]), length(texelsFromUv[1]));
  }
  return flatLengths(texelsFromUv * uvs);
}

fn flatLengths(points: mat3x2f) -> vec3f {
  return vec3f(distance(points[1], points[2]), distance(points[2], points[0]), distance(points[0], points[1]));
}

fn normalOf(control: u32) -> vec3f {
  return controls[control].normalAndV.xyz;
}

// One edge's share of Phong (Boubekeur and Alexa 2008) or PN (Vlachos et al. 2001) smoothing.
// Weights and partials are in the order: opposite corner, start, end.
fn edgeBend(span: vec3f, ownStart: vec3f, ownEnd: vec3f, crease: u32, edge: u32, weights: vec3f) -> Differential {
  var start = ownStart;
  var end = ownEnd;
  if (crease != NO_CREASE) {
    start = normalOf(creases[crease].curveStarts[edge]);
    end = normalOf(creases[crease].curveEnds[edge]);
  }
  let atStart = start * (-frame.smoothingStrength * dot(span, start));
  let atEnd = end * (frame.smoothingStrength * dot(span, end));
  let both = weights.y * weights.z;
  if (frame.cubic == 0) {
    let bend = atStart + atEnd;
    return Differential(both * bend, mat3x3f(vec3f(0), weights.z * bend, weights.y * bend));
  }
  // PN's centre control point adds half the opposite corner's weight to both ends.
  let bend = atStart * (weights.y + weights.x / 2) + atEnd * (weights.z + weights.x / 2);
  return Differential(
    both * bend,
    mat3x3f(both / 2 * (atStart + atEnd), weights.z * bend + both * atStart, weights.y * bend + both * atEnd),
  );
}

fn smoothed(corners: Corners, weights: vec3f) -> Differential {
  let p = corners.positions;
  if (frame.smoothingStrength == 0 || corners.isBent) {
    return Differential(p * weights, p);
  }
  let n = corners.normals;
  let a = edgeBend(p[2] - p[1], n[1], n[2], corners.crease, 0, weights);
  let b = edgeBend(p[0] - p[2], n[2], n[0], corners.crease, 1, weights.yzx);
  let c = edgeBend(p[1] - p[0], n[0], n[1], corners.crease, 2, weights.zxy);
  let bent = mat3x3f(
    a.partials[0] + b.partials[2] + c.partials[1],
    a.partials[1] + b.partials[0] + c.partials[2],
    a.partials[2] + b.partials[1] + c.partials[0],
  );
  return Differential(p * weights + (a.position + b.position + c.position), p + bent);
}

// Points on a crease move along the direction that all its sides resolveFactors on.
fn displacementDirection(crease: u32, site: u32, weights: vec3f, normal: vec3f) -> vec3f {
  if (crease == NO_CREASE || site == INSIDE) {
    return normal;
  }
  if (site < 3) {
    return normalOf(creases[crease].directions[site]);
  }
  let edge = site - 3;
  let ends = select(select(weights.yz, weights.zx, edge == 1), weights.xy, edge == 2);
  let across = normalOf(creases[crease].acrossStarts[edge]) * ends.x + normalOf(creases[crease].acrossEnds[edge]) * ends.y;
  return unitOr(normal + unitOr(across, normal), normal);
}

// Tilts the normal by the offset's surface gradient (Mikkelsen 2020, "Surface Gradient-Based Bump Mapping").
fn tilted(normal: vec3f, partials: mat3x3f, rises: vec3f) -> vec3f {
  // Dividing by the tangents' size keeps the products below in range, for a mesh in any unit.
  let size = abs(partials[1] - partials[0]) + abs(partials[2] - partials[0]);
  let perUnit = 1 / max(size.x + size.y + size.z, 1e-30);
  let first = (partials[1] - partials[0]) * perUnit;
  let second = (partials[2] - partials[0]) * perUnit;
  let acrossSecond = cross(second, normal);
  let area = dot(first, acrossSecond);
  if (abs(area) <= 1e-5) {
    return normal;
  }
  let rise = (rises.yz - rises.x) * (perUnit / area);
  return unitOr(normal - acrossSecond * rise.x - cross(normal, first) * rise.y, normal);
}

fn surfaceAt(corners: Corners, weights: vec3f, site: u32) -> SurfacePoint {
  let uv = corners.uvs * weights;
  let blended = corners.normals * weights;
  let normal = unitOr(blended, corners.normals[0]);
  let base = smoothed(corners, weights);
  if (frame.displaces == 0) {
    return SurfacePoint(base.position, normal, uv);
  }

  let height = heightSampleAt(uv);
  let position = base.position + displacementDirection(corners.crease, site, weights, normal) * height.offset;
  if (frame.tiltsNormals == 0) {
    return SurfacePoint(position, normal, uv);
  }
  // An offset from a curved base stretches the surface.
  let stretch = height.offset * inverseSqrt(max(dot(blended, blended), 1e-8));
  let rises = height.slope * (corners.uvs - mat3x2f(corners.uvs[0], corners.uvs[0], corners.uvs[0]));
  return SurfacePoint(position, tilted(normal, base.partials + corners.normals * stretch, rises), uv);
}
