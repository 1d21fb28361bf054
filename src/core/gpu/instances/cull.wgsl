// One thread for each instance: culls it, and counts the instances of each key in its block.
#include "instances.wgsl"

@group(0) @binding(1) var<storage> matrices: array<mat4x4f>;
// Four to a word.
@group(0) @binding(2) var<storage> buckets: array<u32>;
@group(0) @binding(3) var<storage, read_write> keys: array<u32>;
@group(0) @binding(4) var<storage, read_write> blockCounts: array<u32>;

var<workgroup> counts: array<atomic<u32>, KEY_COUNT>;

fn isOutside(matrix: mat4x4f) -> bool {
  let center = matrix * vec4f(instances.sphere.xyz, 1);
  let squares = vec3f(dot(matrix[0].xyz, matrix[0].xyz), dot(matrix[1].xyz, matrix[1].xyz), dot(matrix[2].xyz, matrix[2].xyz));
  // No row of the matrix's metric sums to less than its greatest eigenvalue, even under shear.
  let shears = abs(vec3f(dot(matrix[1].xyz, matrix[2].xyz), dot(matrix[2].xyz, matrix[0].xyz), dot(matrix[0].xyz, matrix[1].xyz)));
  let rows = squares + shears.yzx + shears.zxy;
  let radius = instances.sphere.w * sqrt(max(rows.x, max(rows.y, rows.z)));
  return any(center * instances.planes < vec4f(-radius));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = threadIndex(invocation);
  if (index < instances.count) {
    let bucket = (buckets[index / 4] >> (8 * (index % 4))) & 0xff;
    keys[index] = 2 * bucket + u32(isOutside(matrices[index]));
    atomicAdd(&counts[keys[index]], 1);
  }
  workgroupBarrier();

  if (invocation.lane < KEY_COUNT) {
    blockCounts[workgroupIndex(invocation) * KEY_COUNT + invocation.lane] = atomicLoad(&counts[invocation.lane]);
  }
}
