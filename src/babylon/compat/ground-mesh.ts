import type { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { GroundMesh } from '@babylonjs/core/Meshes/groundMesh.js';
import { DELEGATE, type DrawDelegate } from './drawing-mesh.ts';

/** A ground says how high it is, and which way it faces, at a place in the world. These ask its surface. */
export function groundClass(Base: typeof GroundMesh): typeof GroundMesh {
  return class extends Base {
    declare [DELEGATE]: DrawDelegate;

    override getHeightAtCoordinates(x: number, z: number): number {
      return hitAt(this, this[DELEGATE], x, z).pickedPoint?.y ?? super.getHeightAtCoordinates(x, z);
    }

    override getNormalAtCoordinatesToRef(x: number, z: number, result: Vector3): GroundMesh {
      const hit = hitAt(this, this[DELEGATE], x, z);
      if (!hit.hit) return super.getNormalAtCoordinatesToRef(x, z, result);
      result.copyFrom(hit.getNormal(true, false)!);
      return this;
    }
  };
}

function hitAt(ground: GroundMesh, delegate: DrawDelegate, x: number, z: number): PickingInfo {
  const world = ground.getWorldMatrix();
  const origin = Vector3.TransformCoordinates(new Vector3(x, 0, z), Matrix.Invert(world));
  origin.y = delegate.bounds.max[1] + 1;
  // Importing the class would bring all of Babylon's picking into every application.
  return delegate.pick({ origin, direction: Vector3.Down(), length: Number.MAX_VALUE } as Ray, world, ground);
}
