// Blends the stops by the height above a sphere.
// The result is a colour and a roughness.
fn colorAtHeight(world: vec3f) -> vec4f {
  let sphere = uniforms.heightSphere;
  let height = distance(world, sphere.xyz) - sphere.w;
  var color = uniforms.heightColors[0];
  for (var i = 1; i < 8; i++) {
    let low = uniforms.heightStops[i - 1].x;
    let span = max(uniforms.heightStops[i].x - low, 1e-6);
    let share = saturate((height - low) / span);
    color = mix(color, uniforms.heightColors[i], share);
  }
  return color;
}
