// For each vertex: finds its patch and its barycentric weights, and evaluates the surface there.
#include "full-surface.wgsl"
#include "parts.wgsl"

@group(0) @binding(0) var<storage> patches: array<vec4u>;
@group(0) @binding(1) var<storage> controls: array<Control>;
@group(0) @binding(2) var<storage> creases: array<Crease>;
@group(0) @binding(3) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(4) var heights: texture_2d<f32>;
@group(0) @binding(5) var heightSampler: sampler;
@group(0) @binding(6) var stamp: texture_2d<f32>;
@group(0) @binding(7) var mask: texture_2d<f32>;
@group(0) @binding(8) var mips: texture_2d<f32>;
@group(0) @binding(9) var<storage> pieces: array<vec4u>;

fn growHair(point: ptr<function, SurfacePoint>, domain: DomainPoint) {
  let random = hairRandom(domain.input, domain.line, 1);
  let bend = (frame.lean.xyz + frame.lean.w * (2 * random.xyz - 1)) * domain.along;
  let size = frame.hairLength * (1 - frame.lean.w * random.w);
  (*point).position += ((*point).normal + bend) * (size * domain.along);
  (*point).normal = unitOr((*point).normal + bend, (*point).normal);
}

fn fullVertex(vertex: u32, domain: DomainPoint) -> Vertex {
  if (frame.layered != 0) {
    let left = bitcast<vec4f>(vertices[vertex].positionAndDetail);
    layeredHeights = array(left.x, left.y, left.z, left.w, bitcast<f32>(vertices[vertex].normalAndUv.x));
  }
  var surface = fullSurfaceAt(domain);
  if (frame.hairLength != 0) {
    growHair(&surface, domain);
  }
  return packVertex(surface, vec2f(domain.factor / f32(MAX_FACTOR), domain.along));
}

fn plainVertex(vertex: u32) -> Vertex {
  let index = patchOf(VERTEX, vertex);
  if (SUBDIVIDES) {
    let domain = patternPointOf(index, vertex);
    return packVertex(plainSurfaceAt(domain), vec2f(domain.factor / f32(MAX_FACTOR), 0));
  }
  let corners = loadCorners(patches[index]);
  let point = pointOf(plans[index], vertex);
  return packVertex(surfaceAt(corners, weightsOf(point), point.site), vec2f(factorOf(point.cut) / f32(MAX_FACTOR), 0));
}

// A workgroup holds its registers until its slowest thread ends, so these are small.
@compute @workgroup_size(128)
fn main(invocation: Invocation) {
  let walk = walkOf(VERTEX, invocation, VERTEX_LANES);
  for (var vertex = walk.x; vertex < walk.y; vertex += VERTEX_LANES) {
    if (ALL_FEATURES) {
      let domain = domainPointOf(vertex);
      if (isInPart(domain.input)) {
        vertices[vertex] = fullVertex(vertex, domain);
      }
    } else {
      vertices[vertex] = plainVertex(vertex);
    }
  }
}
