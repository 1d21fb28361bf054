// Parallax, steep parallax and parallax occlusion mapping.
//
// A shift is measured in pixels: so many steps along each screen derivative. That one pair of numbers moves
// any texture's coordinates, however they are tiled or mirrored, and needs no tangents or handedness.

// reliefLevels holds the least and greatest height, mid level and scale, and reliefSearch the method, layers and offset.
varying vReliefAxis: vec3f;
var reliefHeights: texture_2d<f32>;
var reliefHeightsSampler: sampler;

const RELIEF_SIMPLE = 0.0;
const RELIEF_STEEP = 1.0;
// Flatter rays are treated as this one, at 84 degrees from the normal. They would travel without bound.
const RELIEF_MIN_COSINE = 0.1;

fn reliefMapUv(meshUv: vec2f) -> vec2f {
  return mat2x2f(uniforms.reliefMapFromUv.xy, uniforms.reliefMapFromUv.zw) * meshUv + uniforms.reliefSearch.zw;
}

// In object units. Float textures cannot be filtered everywhere, so a cell is gathered and blended.
fn reliefOffsetAt(meshUv: vec2f) -> f32 {
  let size = vec2f(textureDimensions(reliefHeights));
  let texel = reliefMapUv(meshUv) * size - 0.5;
  let cell = floor(texel);
  let texels = textureGather(0, reliefHeights, reliefHeightsSampler, (cell + 1) / size);
  let rows = mix(texels.wx, texels.zy, texel.x - cell.x);
  return reliefOffsetOf(mix(rows.x, rows.y, texel.y - cell.y));
}

fn reliefOffsetOf(height: f32) -> f32 {
  return (height - uniforms.reliefLevels.z) * uniforms.reliefLevels.w;
}

// The offset at which the view ray meets the relief. `side` is -1 for a surface seen from behind.
fn reliefHit(uv: vec2f, uvPerOffset: vec2f, side: f32) -> f32 {
  let method = uniforms.reliefSearch.x;
  if (method == RELIEF_SIMPLE) {
    return reliefOffsetAt(uv);
  }
  let least = reliefOffsetOf(uniforms.reliefLevels.x);
  let greatest = reliefOffsetOf(uniforms.reliefLevels.y);
  let layers = uniforms.reliefSearch.y;
  let stride = side * abs(greatest - least) / layers;

  var offset = side * max(side * least, side * greatest);
  var clearance = side * (offset - reliefOffsetAt(uv + uvPerOffset * offset));
  var clearanceBefore = 0.0;
  for (var layer = 0.0; layer < layers && clearance > 0; layer += 1) {
    clearanceBefore = clearance;
    offset -= stride;
    clearance = side * (offset - reliefOffsetAt(uv + uvPerOffset * offset));
  }
  if (method == RELIEF_STEEP || clearanceBefore == 0 || clearance >= 0) {
    return offset;
  }
  return offset + stride * clearance / (clearance - clearanceBefore);
}

fn reliefTowardsEye(position: vec3f) -> vec3f {
  let toEye = scene.vEyePosition.xyz - position;
  let viewAxis = vec3f(scene.view[0].z, scene.view[1].z, scene.view[2].z);
  let isOrthographic = scene.projection[2].w == 0;
  return normalize(select(toEye, viewAxis * dot(viewAxis, toEye), isOrthographic));
}

fn findReliefShift() -> vec2f {
  let position = fragmentInputs.vPositionW;
  let uv = fragmentInputs.vMainUV1;
  let uvPerPixel = mat2x2f(dpdx(uv), dpdy(uv));
  let right = dpdx(position);
  let up = dpdy(position);
  let normal = normalize(fragmentInputs.vNormalW);
  let toEye = reliefTowardsEye(position);

  let face = cross(right, up);
  let area = dot(face, normal);
  if (area == 0) {
    return vec2f(0);
  }
  let side = select(-1.0, 1.0, (dot(face, toEye) > 0) == (area > 0));
  let cosine = side * max(side * dot(toEye, normal), RELIEF_MIN_COSINE);

  // How the point beneath the ray moves as the ray rises by one object unit.
  let axis = select(fragmentInputs.vReliefAxis, normal, uniforms.reliefWorldUnits != 0);
  let travel = toEye * (dot(axis, normal) / cosine) - axis;
  let shiftPerOffset = vec2f(dot(travel, cross(up, normal)), dot(travel, cross(normal, right))) / area;
  return shiftPerOffset * reliefHit(uv, uvPerPixel * shiftPerOffset, side);
}

// The mip level comes from the unshifted coordinates. The shifted ones jump wherever one bump hides another.
fn sampleShifted(image: texture_2d<f32>, imageSampler: sampler, uv: vec2f, shift: vec2f) -> vec4f {
  let perPixel = mat2x2f(dpdx(uv), dpdy(uv));
  return textureSampleGrad(image, imageSampler, uv + perPixel * shift, perPixel[0], perPixel[1]);
}
