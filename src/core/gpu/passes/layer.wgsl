// One thread for each vertex: blends one layer onto the heights at its probes. These lie where the vertex will be
// written, so any number of layers take no memory and no bindings.
#include "general-displacement.wgsl"
#include "layers.wgsl"
#include "mip-level.wgsl"

@group(0) @binding(0) var<storage> patches: array<vec4u>;
@group(0) @binding(1) var<storage> controls: array<Control>;
@group(0) @binding(2) var<storage> creases: array<Crease>;
@group(0) @binding(3) var<storage, read_write> vertices: array<array<f32, 8>>;
@group(0) @binding(4) var heights: texture_2d<f32>;
@group(0) @binding(5) var heightSampler: sampler;
@group(0) @binding(7) var mask: texture_2d<f32>;
@group(0) @binding(8) var mips: texture_2d<f32>;
@group(0) @binding(9) var<storage> pieces: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = threadIndex(invocation);
  if (!findItem(VERTEX, vertex)) {
    return;
  }
  let domain = domainPointOf(vertex);
  if (!isInPart(domain.input)) {
    return;
  }
  if (frame.isFirstLayer != 0) {
    vertices[vertex] = array<f32, 8>();
  }
  let corners = cornersAt(domain.input, 0, domain.weights);
  if (frame.isTile != 0 && any(tileAt(domain.input, corners.uvs * domain.weights) != frame.tile)) {
    return;
  }
  if (frame.prefilters != 0) {
    liftBelow = vertices[vertex][0];
    mipLevel = mipLevelAt(corners, domain);
  }

  let colors = cornerColors(domain.input);
  for (var probe = 0u; probe < select(1u, 5u, frame.tiltsNormals != 0); probe++) {
    let at = probeWeights(domain.weights, probe, domain.factor / domain.span);
    let uv = corners.uvs * at;
    let point = linearPart(frame.displacementFromObject) * smoothed(corners, at).position;
    let direction = unitOrZero(probeDirection(corners, at, domain.site, probe) * linearPart(frame.objectFromDisplacement));
    let below = vertices[vertex][probe];
    let weight = maskAt(uv) * saturate(colorAt(colors, at)) * saturate(frame.heightRamp.x * below + frame.heightRamp.y);
    vertices[vertex][probe] = blended(below, mappedOffsets(uv, point, direction).x, weight);
  }
}
