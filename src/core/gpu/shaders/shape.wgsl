// Where a piece of the smoothed, displaced surface lies, and how it curves. cpu/shape.ts does the same on the CPU.
// Needs the binding `errors`.
#include "pieces.wgsl"
#include "pyramid.wgsl"
#include "quad.wgsl"

struct Shape {
  // Before displacement, in object space.
  positions: mat3x3f,
  normals: mat3x3f,
  uvs: mat3x2f,
  // The corners at the middle of the piece's heights. All of it lies within `radius` of their triangle.
  lifted: mat3x3f,
  radius: f32,
  // The greatest second derivative along an edge, in the world.
  curvature: f32,
  // How far the piece may lie from a border that another part holds. 0 where it has none.
  step: f32,
}

// Whether another part places one of the piece's corners or edges.
var<private> isHeld: bool;
// Under layers, what measure-layer.wgsl has found: their errors, then their least and greatest height.
var<private> layerBounds: mat4x4f;

fn mapPoints(uvs: mat3x2f) -> mat3x2f {
  // Three projections can reach any part of the map.
  if (frame.triplanar != 0) {
    return mat3x2f(0, 0, 2, 0, 0, 2);
  }
  return mapFromUv() * uvs + mat3x2f(frame.mapOffset, frame.mapOffset, frame.mapOffset);
}

// The offsets of the map's lowest and highest values over a triangle.
fn mapRange(uvs: mat3x2f) -> vec2f {
  let points = mapPoints(uvs);
  let margin = select(0, greatestOf(flatLengths(points)) / 2, frame.prefilters != 0);
  return (greatestOver(errors, points, margin, frame.wraps, 3).zw * vec2f(-1, 1) - frame.midLevel) * frame.heightScale;
}

fn borderStep(range: vec2f) -> f32 {
  return select(0, abs(range.x) + range.y + frame.borderReach, isHeld);
}

// The middle of the offsets along the normal, and how far a point can be from that.
fn offsetRange(uvs: mat3x2f, isCreased: bool) -> vec2f {
  if (frame.displaces == 0 || frame.generalDisplacement != 0 || (frame.layered != 0 && frame.density == DENSITY_PERPATCH)) {
    return vec2f(0, frame.displacementPadding);
  }
  var offsets = layerBounds[3].zw;
  if (frame.layered == 0) {
    offsets = mapRange(uvs);
  }
  let range = vec2f(offsets.x + offsets.y, abs(offsets.y - offsets.x)) / 2;
  return select(range, vec2f(0, abs(range.x) + range.y), isCreased);
}

fn flatShape(corners: Corners, weights: mat3x3f) -> Shape {
  let positions = corners.positions * weights;
  let normals = mat3x3f(corners.normals[0], corners.normals[0], corners.normals[0]);
  let range = offsetRange(corners.uvs * weights, corners.crease != NO_CREASE);
  return Shape(positions, normals, corners.uvs * weights, positions + normals * range.x, range.y + borderStep(range), 0, borderStep(range));
}

fn shapeOf(input: u32, firstControl: u32, weights: mat3x3f) -> Shape {
  let own = loadCorners(patches[input] + vec4u(vec3u(firstControl), 0));
  let isLevel = all(own.normals[0] == own.normals[1]) && all(own.normals[0] == own.normals[2]);
  if (isLevel && !SUBDIVIDES && frame.smoothingStrength == 0 && kindOf(patches[input].w) == KIND_TRIANGLE) {
    return flatShape(own, weights);
  }

  // Three points along each edge, from its start.
  var points: array<vec3f, 9>;
  var normals: array<vec3f, 9>;
  var shape = Shape();
  var isCreased = false;
  for (var sample = 0u; sample < 9; sample++) {
    let start = sample / 3;
    let at = mix(weights[start], weights[(start + 1) % 3], f32(sample % 3) / 3);
    let corners = cornersAt(input, firstControl, at);
    points[sample] = smoothed(corners, at).position;
    normals[sample] = unitOr(corners.normals * at, corners.normals[0]);
    isCreased = corners.crease != NO_CREASE;
    if (sample % 3 == 0) {
      shape.uvs[start] = corners.uvs * at;
    }
  }
  shape.positions = mat3x3f(points[0], points[3], points[6]);
  shape.normals = mat3x3f(normals[0], normals[3], normals[6]);
  let range = offsetRange(shape.uvs, isCreased);
  shape.lifted = shape.positions + shape.normals * range.x;

  // A cubic curves most at one of its ends. Differences within the positions' rounding are no curve.
  var bow = 0.0;
  let toWorld = linearPart(frame.focusFromObject);
  for (var end = 0u; end < 6; end++) {
    let at = (vec4u(3 * (end / 2)) + vec4u(0, 1, 2, 3)) % 9;
    let stencil = select(vec4f(18, -45, 36, -9), vec4f(-9, 36, -45, 18), end % 2 == 1);
    let bend = mat4x3f(points[at.x], points[at.y], points[at.z], points[at.w]) * stencil;
    let noise = 3e-5 * (abs(points[at.x]) + abs(points[at.w]));
    let turn = mat4x3f(normals[at.x], normals[at.y], normals[at.z], normals[at.w]) * stencil * (abs(range.x) + range.y);
    let curve = bend - clamp(bend, -noise, noise);
    bow = max(bow, length(curve) + length(turn));
    shape.curvature = max(shape.curvature, length(toWorld * curve) + length(toWorld * turn));
  }
  shape.step = borderStep(range);
  shape.radius = range.y + shape.step + bow / 4;
  return shape;
}

fn inFocus(points: mat3x3f) -> mat3x3f {
  let origin = frame.focusFromObject[3].xyz;
  return linearPart(frame.focusFromObject) * points + mat3x3f(origin, origin, origin);
}

// The distance from the origin to the triangle.
fn distanceToTriangle(corners: mat3x3f) -> f32 {
  let edges = edgesOf(corners);
  let normal = unitOrZero(cross(edges[0], edges[1]));
  var nearest = 3e38;
  var within = true;
  for (var side = 0; side < 3; side++) {
    let start = corners[(side + 1) % 3];
    let edge = edges[side];
    nearest = min(nearest, length(start + edge * saturate(-dot(start, edge) / max(dot(edge, edge), 1e-30))));
    within = within && dot(cross(start, edge), normal) > 0;
  }
  return select(nearest, abs(dot(corners[0], normal)), within);
}
