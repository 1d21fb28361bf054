// One thread a vertex: finds its place in its patch's pattern, and evaluates the surface there.
#include "quad.wgsl"
#include "rich-relief.wgsl"
#include "spacing.wgsl"
#include "stamp.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> totals: Totals;
@group(0) @binding(2) var<storage> chunks: array<u32>;
@group(0) @binding(3) var<storage> plans: array<Plan>;
@group(0) @binding(4) var<storage> patches: array<vec4u>;
@group(0) @binding(5) var<storage> controls: array<Control>;
@group(0) @binding(6) var<storage> creases: array<Crease>;
@group(0) @binding(7) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(8) var heights: texture_2d<f32>;
@group(0) @binding(9) var heightSampler: sampler;
@group(0) @binding(10) var stamp: texture_2d<f32>;
@group(0) @binding(11) var mask: texture_2d<f32>;
@group(0) @binding(12) var mips: texture_2d<f32>;
@group(0) @binding(13) var<storage> pieces: array<vec4u>;

fn growStrand(point: ptr<function, SurfacePoint>, place: Place) {
  let random = strandRandom(place.input, place.line, 1);
  let bend = (frame.lean.xyz + frame.lean.w * (2 * random.xyz - 1)) * place.along;
  let size = frame.strandLength * (1 - frame.lean.w * random.w);
  (*point).position += ((*point).normal + bend) * (size * place.along);
  (*point).normal = unitOr((*point).normal + bend, (*point).normal);
}

fn richVertex(vertex: u32) -> Vertex {
  let place = placeOf(vertex);
  let corners = cornersAt(place.input, 0, place.weights);
  if (frame.prefilters != 0) {
    mipLevel = mipLevelAt(corners, place);
  }
  var surface: SurfacePoint;
  if (frame.richRelief != 0) {
    surface = richSurfaceAt(corners, place.weights, place.site, place.factor / place.span);
  } else {
    surface = surfaceAt(corners, place.weights, place.site);
  }
  pressStamp(&surface);
  if (frame.strandLength != 0) {
    growStrand(&surface, place);
  }
  return packVertex(surface, vec2f(place.factor / f32(MAX_FACTOR), place.along));
}

fn plainVertex(vertex: u32) -> Vertex {
  let index = patchOf(VERTEX, vertex);
  let corners = loadCorners(patches[index]);
  let point = pointOf(plans[index], vertex);
  return packVertex(surfaceAt(corners, weightsOf(point), point.site), vec2f(factorOf(point.cut) / f32(MAX_FACTOR), 0));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = threadIndex(invocation);
  if (vertex >= totals.size[VERTEX]) {
    return;
  }
  if (RICH) {
    vertices[vertex] = richVertex(vertex);
  } else {
    vertices[vertex] = plainVertex(vertex);
  }
}
