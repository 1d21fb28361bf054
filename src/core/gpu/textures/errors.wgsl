// Makes one level of an error pyramid, with a thread for each cell: see heightfield/error-pyramid.ts.
// kernels.ts declares HAS_ONE_CHANNEL and DIAGONAL.
#include "frame.wgsl"

// The CPU's own choice of what to measure.
struct Plan {
  // The spacings that this level measures. It takes the finer ones from the level before.
  first: u32,
  last: u32,
  // For each of those spacings, each axis and each cell: its first and last sample in this array. Then the samples,
  // each the texel before, its own and the one after.
  samples: array<vec4u>,
}

@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var finer: texture_2d<f32>;
@group(0) @binding(2) var cells: texture_storage_2d<rgba32float, write>;
@group(0) @binding(3) var<storage> plan: Plan;

fn valuesAt(column: u32, row: u32) -> vec3f {
  let values = textureLoad(heights, vec2u(column, row), 0).rgb;
  return select(values, values.rrr, HAS_ONE_CHANNEL);
}

fn greatestIn(values: vec3f) -> f32 {
  return max(values.r, max(values.g, values.b));
}

fn errorAround(x: vec4u, y: vec4u) -> f32 {
  let twice = 2 * valuesAt(x.y, y.y);
  let straight = max(abs(valuesAt(x.x, y.y) + valuesAt(x.z, y.y) - twice), abs(valuesAt(x.y, y.x) + valuesAt(x.y, y.z) - twice));
  let slanted = max(abs(valuesAt(x.x, y.x) + valuesAt(x.z, y.z) - twice), abs(valuesAt(x.z, y.x) + valuesAt(x.x, y.z) - twice));
  return greatestIn(max(straight, DIAGONAL * slanted)) / 2;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let side = textureDimensions(cells).y;
  let cell = vec2u(threadIndex(invocation) % side, threadIndex(invocation) / side);
  if (cell.y >= side) {
    return;
  }
  let isFinest = plan.first == 1;
  var entries = mat4x4f();
  entries[3] = vec4f(0, 0, -3e38, -3e38);
  for (var i = 0u; i < 16 && !isFinest; i++) {
    let child = 2 * cell + vec2u(i % 2, i / 2 % 2);
    let values = textureLoad(finer, vec2u(4 * child.x + i / 4, child.y), 0);
    entries[i / 4] = max(entries[i / 4], values);
  }

  var inherited = entries[(plan.first - 1) / 4][(plan.first - 1) % 4];
  for (var entry = plan.first; entry < SPACING_COUNT; entry++) {
    if (entry <= plan.last) {
      let columns = plan.samples[2 * (entry - plan.first) * side + cell.x];
      let rows = plan.samples[(2 * (entry - plan.first) + 1) * side + cell.y];
      var error = 0.0;
      for (var row = rows.x; row <= rows.y; row++) {
        for (var column = columns.x; column <= columns.y; column++) {
          error = max(error, errorAround(plan.samples[column], plan.samples[row]));
          // The first spacing visits every texel.
          if (entry == 1) {
            let values = valuesAt(plan.samples[column].y, plan.samples[row].y);
            entries[3] = max(entries[3], vec4f(0, 0, greatestIn(-values), greatestIn(values)));
          }
        }
      }
      inherited = max(error + inherited / 2, inherited);
    }
    entries[entry / 4][entry % 4] = inherited;
  }
  entries[0].x = entries[0].y / 2;
  for (var part = 0u; part < 4; part++) {
    textureStore(cells, vec2u(4 * cell.x + part, cell.y), entries[part]);
  }
}
