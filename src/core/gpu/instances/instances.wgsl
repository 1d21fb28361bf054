// Instances are sorted by key: twice their bucket, plus 1 if they are out of view. Equal keys keep their order, so
// that transparent instances do not flicker.
#include "frame.wgsl"

const KEY_COUNT = BUCKET_COUNT * 2;

struct Instances {
  // In the mesh's space. All 0 where nothing is culled.
  planes: mat4x4f,
  // Around one instance, in its own space.
  sphere: vec4f,
  count: u32,
}

@group(0) @binding(0) var<uniform> instances: Instances;
