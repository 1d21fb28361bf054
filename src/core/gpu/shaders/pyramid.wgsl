// Reads an error pyramid: see error-pyramid.ts.
#include "wrap.wgsl"

// Cells are tested against the triangle's edges, so that a thin one across the map sees little of it.
fn overlaps(points: mat3x2f, center: vec2f, reach: f32) -> bool {
  let turn = sign(determinant(mat2x2f(points[1] - points[0], points[2] - points[0])));
  let starts = transpose(points);
  let x = starts[0].yzx - starts[0];
  let y = starts[1].yzx - starts[1];
  return all(turn * (x * (center.y - starts[1]) - y * (center.x - starts[0])) >= -reach * (abs(x) + abs(y)));
}

// The greatest values in one of a cell's four texels, over a triangle of the map and a margin around it.
fn greatestOver(pyramid: texture_2d<f32>, corners: mat3x2f, margin: f32, wraps: vec2u, part: i32) -> vec4f {
  let low = min(corners[0], min(corners[1], corners[2])) - margin;
  let high = max(corners[0], max(corners[1], corners[2])) + margin;
  let cells = max(high.x - low.x, high.y - low.y) * f32(textureDimensions(pyramid).y);
  let level = min(u32(ceil(log2(max(cells / PYRAMID_REACH, 1)))), textureNumLevels(pyramid) - 1);
  let side = f32(textureDimensions(pyramid, level).y);
  let first = floor(low * side);
  let counts = vec2i(min(floor(high * side) - first, vec2f(PYRAMID_REACH)));

  var greatest = vec4f(-3e38);
  for (var row = 0; row <= counts.y; row++) {
    // With a fixed count and no branch, a row's loads are under way together.
    for (var column = 0; column <= i32(PYRAMID_REACH); column++) {
      let cell = first + vec2f(f32(min(column, counts.x)), f32(row));
      let texel = wrapCell(cell, vec2f(side), wraps);
      let values = textureLoad(pyramid, vec2i(4 * texel.x + part, texel.y), level);
      greatest = select(greatest, max(greatest, values), (side == 1) | overlaps(corners * side, cell + 0.5, 0.51 + margin * side));
    }
  }
  return greatest;
}

// For each spacing from 1 texel, doubling, the greatest error over a triangle.
fn errorsOver(pyramid: texture_2d<f32>, corners: mat3x2f, wraps: vec2u) -> mat4x4f {
  var spaced = mat4x4f();
  for (var part = 0; part < 4; part++) {
    spaced[part] = greatestOver(pyramid, corners, 0, wraps, part);
  }
  return spaced;
}

fn errorAt(spaced: mat4x4f, texels: f32) -> f32 {
  if (texels <= 1) {
    return spaced[0].x * texels;
  }
  let step = min(u32(log2(texels)), SPACING_COUNT - 2);
  let share = saturate(texels / f32(1u << step) - 1);
  return mix(spaced[step / 4][step % 4], spaced[(step + 1) / 4][(step + 1) % 4], share);
}

// The same for one spacing, which needs only one or two of a cell's texels.
fn errorOver(pyramid: texture_2d<f32>, corners: mat3x2f, wraps: vec2u, texels: f32) -> f32 {
  let step = min(u32(log2(max(texels, 1))), SPACING_COUNT - 2);
  var pair = vec2f(0);
  for (var part = step / 4; part <= (step + 1) / 4; part++) {
    let greatest = greatestOver(pyramid, corners, 0, wraps, i32(part));
    pair = vec2f(select(pair.x, greatest[step % 4], part == step / 4), greatest[(step + 1) % 4]);
  }
  return min(texels, 1) * mix(pair.x, pair.y, saturate(texels / f32(1u << step) - 1));
}
