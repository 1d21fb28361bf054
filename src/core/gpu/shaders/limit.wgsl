// For a cage, subdivision/limit.wgsl takes the place of this.
const SUBDIVIDES = false;

fn cornersAt(index: u32, firstControl: u32, weights: vec3f) -> Corners {
  return inputCornersAt(index, firstControl, weights);
}

// For a triangle.
fn baseAt(index: u32, firstControl: u32, weights: vec3f) -> Base {
  return smoothed(loadCorners(patches[index] + vec4u(vec3u(firstControl), 0)), weights);
}
