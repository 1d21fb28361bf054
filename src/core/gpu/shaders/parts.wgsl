// Material groups with a displacement of their own: see settings/groups.ts. The passes that read it run once for each
// part, with that part's `frame` and maps.

@group(0) @binding(24) var patchParts: texture_2d<f32>;

// A list that lies in a texture, row after row, since the passes have no storage buffer to spare.
fn listed(list: texture_2d<f32>, index: u32) -> f32 {
  let width = textureDimensions(list).x;
  return textureLoad(list, vec2u(index % width, index / width), 0).x;
}

fn isInPart(input: u32) -> bool {
  return frame.hasParts == 0 || listed(patchParts, input) == f32(frame.part);
}
