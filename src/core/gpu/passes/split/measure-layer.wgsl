// One thread for each piece: blends one layer onto the bounds of its height. cpu/layer-bounds.ts does the same on the
// CPU, and explains the terms.
#include "layers.wgsl"
#include "shape.wgsl"

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> patches: array<vec4u>;
@group(0) @binding(2) var<storage> controls: array<Control>;
@group(0) @binding(3) var<storage> creases: array<Crease>;
@group(0) @binding(4) var<storage> pieces: array<vec4u>;
// Each piece's bounds. The splitting passes have no use for this buffer until the pieces are measured.
@group(0) @binding(5) var<storage, read_write> parents: array<array<f32, 16>>;
@group(0) @binding(6) var<uniform> progress: Frame;
@group(0) @binding(10) var heights: texture_2d<f32>;
@group(0) @binding(11) var heightSampler: sampler;
@group(0) @binding(12) var mips: texture_2d<f32>;
@group(0) @binding(13) var errors: texture_2d<f32>;
@group(0) @binding(14) var mask: texture_2d<f32>;
@group(0) @binding(15) var maskErrors: texture_2d<f32>;

fn kink(low: vec3f, high: vec3f, swing: vec3f) -> vec3f {
  return max(min(swing / 3, min(-low, high)), vec3f(0));
}

fn ordered(ends: vec2f) -> vec2f {
  return select(ends, ends.yx, ends.x > ends.y);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  let input = pieces[index].w;
  if (index >= progress.patchCount || progress.parentCount == 0 || !isInPart(input)) {
    return;
  }
  if (frame.isFirstLayer != 0) {
    parents[index] = array<f32, 16>();
  }

  let weights = weightsOfPiece(pieces[index]);
  let colors = cornerColors(input);
  var positions = mat3x3f();
  var uvs = mat3x2f();
  var colorRange = vec2f(3e38, -3e38);
  var tiles = vec4f(3e38, 3e38, -3e38, -3e38);
  for (var k = 0; k < 3; k++) {
    let corners = cornersAt(input, frame.densityControls, weights[k]);
    positions[k] = corners.positions * weights[k];
    uvs[k] = corners.uvs * weights[k];
    let color = colorAt(colors, weights[k]);
    colorRange = vec2f(min(colorRange.x, color), max(colorRange.y, color));
    let tile = select(frame.tile, tileAt(input, uvs[k]), frame.isTile != 0);
    tiles = vec4f(min(tiles.xy, tile), max(tiles.zw, tile));
  }
  if (any(frame.tile < tiles.xy) || any(frame.tile > tiles.zw)) {
    return;
  }
  let crosses = any(tiles.xy != tiles.zw);
  let twist = abs(colors.w) * spansOf(weights).w * spansOf(weights).w / 3;

  let below = vec2f(parents[index][SPACING_COUNT], parents[index][SPACING_COUNT + 1]);
  let own = ordered(mapRange(uvs));
  let ownErrors = errorsOver(errors, mapPoints(uvs), frame.wraps) * abs(frame.heightScale);
  let ownTexels = LONGEST_SEGMENT * greatestOf(texelLengths(positions, uvs));
  var masked = mat4x4f(vec4f(), vec4f(), vec4f(), vec4f(0, 0, -1, 1));
  if (frame.masks != 0) {
    masked = errorsOver(maskErrors, uvs, vec2u(WRAP_CLAMP));
  }
  let maskSize = vec2f(textureDimensions(mask));
  let maskTexels = LONGEST_SEGMENT * greatestOf(flatLengths(mat2x2f(maskSize.x, 0, 0, maskSize.y) * uvs));
  let longest = greatestOf(lengthsOf(linearPart(frame.displacementFromObject) * edgesOf(positions)));

  // The weight is a product of three: the mask, the colour and the ramp.
  let ramp = ordered(frame.heightRamp.x * below + frame.heightRamp.y);
  let low = vec3f(-masked[3].z, colorRange.x - twist, ramp.x);
  let high = vec3f(masked[3].w, colorRange.y + twist, ramp.y);
  let top = saturate(high);
  let room = top - saturate(low);
  let others = top.yzx * top.zxy;
  let least = select(saturate(low.x) * saturate(low.y) * saturate(low.z), 0, crosses);
  let most = top.x * others.x;
  let gap = own - select(below.yx, vec2f(0), frame.blend == BLEND_ADD);
  let change = select(gap, max(gap, vec2f(0)), frame.blend == BLEND_MAX);
  let reach = max(-change.x, change.y);

  // The height below, the layer's own, the mask and the colour.
  var swings = vec4f(below.y - below.x, own.y - own.x, high.xy - low.xy);
  for (var entry = i32(SPACING_COUNT) - 1; entry >= 0; entry--) {
    let segment = f32(1u << u32(entry)) / WHOLE_SPACING;
    let missed = vec4f(parents[index][entry], errorAt(ownErrors, ownTexels * segment), errorAt(masked, maskTexels * segment), twist * segment * segment);
    let raw = vec3f(swings.zw, abs(frame.heightRamp.x) * swings.x);
    let factorErrors = min(vec3f(missed.zw, abs(frame.heightRamp.x) * missed.x) + kink(low, high, raw) + kink(low - 1, high - 1, raw), room);
    let factorSwings = min(raw, room);
    let weightError = dot(factorErrors, others) + dot(factorSwings, factorSwings.yzx) / 3;
    let swing = min(swings.y + select(swings.x, 0, frame.blend == BLEND_ADD), change.y - change.x);
    var error = missed.x + most * missed.y;
    if (frame.blend == BLEND_MIX) {
      error -= least * missed.x;
    } else if (frame.blend == BLEND_MAX) {
      error = missed.x + most * min(missed.y + kink(gap.xxx, gap.yyy, swings.xxx + swings.y).x, reach);
    }
    parents[index][entry] = error + reach * weightError + dot(factorSwings, others) * swing / 3 + select(0, min(most * reach, longest * segment), crosses);
    swings = min(swings, swings / 2 + 2 * missed);
  }
  parents[index][SPACING_COUNT] = min(blended(below.x, own.x, least), blended(below.x, own.x, most));
  parents[index][SPACING_COUNT + 1] = max(blended(below.y, own.y, least), blended(below.y, own.y, most));
}
