import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Bounds } from '../core/types.ts';
import { thinInstanceMatrices } from './internals.ts';

function aroundCopies({ min, max }: Bounds, matrices: Float32Array): Bounds {
  const all: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (let at = 0; at < matrices.length; at += 16) {
    for (let axis = 0; axis < 3; axis++) {
      let low = matrices[at + 12 + axis];
      let high = low;
      for (let k = 0; k < 3; k++) {
        const weight = matrices[at + 4 * k + axis];
        low += weight * (weight > 0 ? min : max)[k];
        high += weight * (weight > 0 ? max : min)[k];
      }
      all.min[axis] = Math.min(all.min[axis], low);
      all.max[axis] = Math.max(all.max[axis], high);
    }
  }
  return all;
}

/** Makes a mesh's bounds hold a box in object space, at each of its thin instances. */
export function setBounds(mesh: Mesh, box: Bounds): void {
  const thin = thinInstanceMatrices(mesh);
  const { min, max } = thin ? aroundCopies(box, thin) : box;
  mesh.getBoundingInfo().reConstruct(Vector3.FromArray(min), Vector3.FromArray(max), mesh.getWorldMatrix());
}
