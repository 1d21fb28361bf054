// Samples the height map. cpu/height.ts does the same on the CPU.
// Float textures cannot be filtered everywhere, so cells are gathered and blended.

// The texels at (0, 1), (1, 1), (1, 0) and (0, 0) from `cell`.
fn gatherCell(cell: vec2f) -> vec4f {
  return textureGather(0, heights, heightSampler, (cell + 1) * frame.texelSize);
}

fn slopeIn(texels: vec4f, within: vec2f) -> vec2f {
  return mix(texels.zx - texels.w, texels.y - texels.xz, within.yx);
}

fn mapFromUv() -> mat2x2f {
  return mat2x2f(frame.mapFromUv.xy, frame.mapFromUv.zw);
}

fn texelAt(uv: vec2f) -> vec2f {
  return (mapFromUv() * uv + frame.mapOffset) * frame.mapSize - 0.5;
}

fn heightIn(texels: vec4f, within: vec2f) -> f32 {
  let rows = texels.wx + (texels.zy - texels.wx) * within.x;
  return rows.x + (rows.y - rows.x) * within.y;
}

fn blendCell(texels: vec4f, within: vec2f) -> f32 {
  return (heightIn(texels, within) - frame.midLevel) * frame.heightScale;
}

// The first channel, and for a map of vectors the next two.
fn unfilteredOffsetsAt(uv: vec2f) -> vec3f {
  let texel = texelAt(uv);
  let cell = floor(texel);
  var offsets = vec3f(blendCell(gatherCell(cell), texel - cell), 0, 0);
  if (frame.vectors != VECTORS_NONE) {
    offsets.y = blendCell(textureGather(1, heights, heightSampler, (cell + 1) * frame.texelSize), texel - cell);
    offsets.z = blendCell(textureGather(2, heights, heightSampler, (cell + 1) * frame.texelSize), texel - cell);
  }
  return offsets;
}

struct HeightSample {
  offset: f32,
  // The offset's change per unit of U and of V.
  slope: vec2f,
}

fn unfilteredSampleAt(uv: vec2f) -> HeightSample {
  let texel = texelAt(uv);
  let cell = floor(texel);
  let within = texel - cell;
  let texels = gatherCell(cell);
  var slope = vec2f(0);
  if (frame.tiltsNormals != 0) {
    // The central difference reaches into the nearer neighbouring cell on each axis.
    let nearer = cell + select(vec2f(1), vec2f(-1), within < vec2f(0.5));
    let beside = vec2f(slopeIn(gatherCell(vec2f(nearer.x, cell.y)), within).x, slopeIn(gatherCell(vec2f(cell.x, nearer.y)), within).y);
    let share = max(0.5 - min(within, 1 - within) / (2 * frame.slopeReach), vec2f(0));
    slope = mix(slopeIn(texels, within), beside, share) * frame.mapSize * frame.heightScale * mapFromUv();
  }
  return HeightSample(blendCell(texels, within), slope);
}
