// How each density falls with distance from its focus. Needs the binding `frame`.

fn distanceShare(away: f32) -> f32 {
  return clamp(1 - (away - frame.near) / (frame.far - frame.near), 0.01, 1);
}

fn localShares(away: vec4f) -> vec4f {
  return 1 - smoothstep(vec4f(frame.near), vec4f(frame.far), away);
}

// Whether the density aims at a length on screen.
fn isInPixels() -> bool {
  return ((DENSITIES_IN_PIXELS >> frame.density) & 1) != 0;
}

// How many times the setting's length in pixels goes into one world unit.
fn segmentsPerUnit(away: f32) -> f32 {
  return frame.edgeScale / select(max(away, 1e-12), 1, frame.orthographic != 0);
}
