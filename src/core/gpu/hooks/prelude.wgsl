// What a hook can use, besides WGSL itself.

struct Point {
  // In object space, after smoothing.
  position: vec3f,
  normal: vec3f,
  uv: vec2f,
  // The same position, in world space.
  world: vec3f,
}

// In seconds.
var<private> time: f32;
// In world space.
var<private> cameraPosition: vec3f;

// The displacement's map, as stored: without its scale and mid level. 0 where there is none.
fn heightAt(uv: vec2f) -> f32 {
  return libraryHeightAt(uv);
}
