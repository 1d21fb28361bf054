// Hooks do what hull and domain shaders do elsewhere.
// These change nothing yet. Edit one, and press Run.
//
// A Point has position, normal, uv and world. There are
// also time, cameraPosition and heightAt(uv).

// An override with a range becomes a slider.
override amplitude = 0.05; // 0 to 0.2
// No point moves further than this.
override maxDisplacement = 0.2;

// How far to move a point, in object space.
fn displace(point: Point) -> vec3f {
  // Try: sin(12 * point.world.x + time)
  let wave = 0.0;
  return point.normal * amplitude * wave;
}

// How many segments the edge from a to b is cut into.
// factor is what the panel's mode gives it.
fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 {
  return factor;
}

// The same for the inside of a patch.
fn insideFactor(a: Point, b: Point, c: Point, factor: f32) -> f32 {
  return factor;
}
