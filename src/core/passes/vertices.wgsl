// One thread a vertex: finds its place in its patch's pattern, and evaluates the surface there.
#include "locate.wgsl"
#include "rich-relief.wgsl"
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

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = threadIndex(invocation);
  if (vertex >= totals.size[VERTEX]) {
    return;
  }
  let index = patchOf(VERTEX, vertex);
  let corners = loadCorners(patches[index]);
  let point = pointOf(plans[index], vertex);
  let factor = f32(point.cut & FACTOR_MASK) / f32(ONE);

  var surface: SurfacePoint;
  if (RICH && frame.richRelief != 0) {
    surface = richSurfaceAt(corners, weightsOf(point), point.site, factor);
  } else {
    surface = surfaceAt(corners, weightsOf(point), point.site);
  }
  if (RICH) {
    pressStamp(&surface);
  }
  vertices[vertex] = packVertex(surface, vec2f(factor / f32(MAX_FACTOR), 0));
}
