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

// A point before displacement, and how it changes from the patch's first corner towards the other two.
struct Base {
  position: vec3f,
  normal: vec3f,
  uv: vec2f,
  tangents: mat2x3f,
  turns: mat2x3f,
  uvSpans: mat2x2f,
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

// How far an edge's ends pull it from straight, under Phong (Boubekeur and Alexa 2008) or PN (Vlachos et al. 2001)
// smoothing: both alike, and the start more than the end. PN has half of each, and Phong only the first.
fn edgeBend(span: vec3f, start: vec3f, end: vec3f) -> mat2x3f {
  let strength = frame.smoothingStrength * select(1, 0.5, frame.cubic != 0);
  let atStart = start * (-strength * dot(span, start));
  let atEnd = end * (strength * dot(span, end));
  return mat2x3f(atStart + atEnd, atStart - atEnd);
}

// The normals at an edge's start and end that all sides of a crease bend it by.
fn curveNormals(crease: u32, edge: u32) -> mat2x3f {
  return mat2x3f(normalOf(creases[crease].curveStarts[edge]), normalOf(creases[crease].curveEnds[edge]));
}

// What smoothing adds to a point, and to its two tangents.
fn patchBend(corners: Corners, w: vec3f) -> mat3x3f {
  let n = corners.normals;
  var ends = array(mat2x3f(n[1], n[2]), mat2x3f(n[2], n[0]), mat2x3f(n[0], n[1]));
  if (corners.crease != NO_CREASE) {
    ends = array(curveNormals(corners.crease, 0), curveNormals(corners.crease, 1), curveNormals(corners.crease, 2));
  }
  let spans = edgesOf(corners.positions);
  let a = edgeBend(spans[0], ends[0][0], ends[0][1]);
  let b = edgeBend(spans[1], ends[1][0], ends[1][1]);
  let c = edgeBend(spans[2], ends[2][0], ends[2][1]);
  // An edge counts by the product of its ends' weights.
  let both = mat3x3f(w.yzx * w.zxy, vec3f(w.z, -w.z, w.x - w.y), vec3f(w.y, w.x - w.z, -w.y));
  var bend = mat3x3f(a[0], b[0], c[0]) * both;
  if (frame.cubic != 0) {
    let lead = w.yzx - w.zxy;
    let shares = mat3x3f(both[0] * lead, both[1] * lead + both[0] * vec3f(1, 1, -2), both[2] * lead + both[0] * vec3f(-1, 2, -1));
    bend += mat3x3f(a[1], b[1], c[1]) * shares;
  }
  return bend;
}

fn fromFirst(points: mat3x3f) -> mat2x3f {
  return mat2x3f(points[1] - points[0], points[2] - points[0]);
}

fn smoothed(corners: Corners, weights: vec3f) -> Base {
  let blended = corners.normals * weights;
  let uvs = corners.uvs;
  var base = Base(
    corners.positions * weights,
    unitOr(blended, corners.normals[0]),
    uvs * weights,
    fromFirst(corners.positions),
    fromFirst(corners.normals) * inverseSqrt(max(dot(blended, blended), 1e-8)),
    mat2x2f(uvs[1] - uvs[0], uvs[2] - uvs[0]),
  );
  if (frame.smoothingStrength != 0 && !corners.isBent) {
    let bend = patchBend(corners, weights);
    base.position += bend[0];
    base.tangents += mat2x3f(bend[1], bend[2]);
  }
  return base;
}

// Points on a crease move along the direction that all its sides agree on.
fn displacementDirection(crease: u32, site: u32, weights: vec3f, normal: vec3f) -> vec3f {
  var direction = normal;
  if (crease != NO_CREASE && site != INSIDE) {
    if (site < 3) {
      direction = normalOf(creases[crease].directions[site]);
    } else {
      let edge = site - 3;
      let ends = select(select(weights.yz, weights.zx, edge == 1), weights.xy, edge == 2);
      let across = normalOf(creases[crease].acrossStarts[edge]) * ends.x + normalOf(creases[crease].acrossEnds[edge]) * ends.y;
      direction = unitOr(normal + unitOr(across, normal), normal);
    }
  }
  return direction;
}

// Tilts the normal by the offset's surface gradient (Mikkelsen 2020, "Surface Gradient-Based Bump Mapping").
fn tilted(normal: vec3f, tangents: mat2x3f, rises: vec2f) -> vec3f {
  // Dividing by the tangents' size keeps the products below in range, for a mesh in any unit.
  let size = abs(tangents[0]) + abs(tangents[1]);
  let perUnit = 1 / max(size.x + size.y + size.z, 1e-30);
  let first = tangents[0] * perUnit;
  let acrossSecond = cross(tangents[1] * perUnit, normal);
  let area = dot(first, acrossSecond);
  let rise = rises * select(0, perUnit / area, abs(area) > 1e-5);
  return unitOr(normal - acrossSecond * rise.x - cross(normal, first) * rise.y, normal);
}

fn displaced(base: Base, crease: u32, weights: vec3f, site: u32) -> SurfacePoint {
  var point = SurfacePoint(base.position, base.normal, base.uv);
  if (frame.displaces != 0) {
    let height = heightSampleAt(base.uv);
    point.position += displacementDirection(crease, site, weights, base.normal) * height.offset;
    if (frame.tiltsNormals != 0) {
      // An offset from a curved base stretches the surface.
      point.normal = tilted(base.normal, base.tangents + base.turns * height.offset, height.slope * base.uvSpans);
    }
  }
  return point;
}

fn surfaceAt(corners: Corners, weights: vec3f, site: u32) -> SurfacePoint {
  return displaced(smoothed(corners, weights), corners.crease, weights, site);
}
